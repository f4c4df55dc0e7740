"""Makes the sample of today's format that test_format.py keeps every later version opening.

    /usr/bin/python3 tests/cli/make_sample_index.py

Run it when the format's number goes up, and never again once that has been released.
"""

import os
import shutil
import tarfile
from pathlib import Path

import numpy as np
import solids
from conftest import ROOT, Likeness
from PIL import Image
from recordings import encode, film, say, shots, tune
from scenes import scene

SAMPLES = ROOT / "tests/formats"
HOME = Path("/tmp/likeness-sample")
CAPTION = 0x10E


def write_files(folder):
    """Two of each kind, and a copy of one picture."""
    folder.mkdir()
    exif = Image.Exif()
    exif[CAPTION] = "a heron"
    scene(1, (160, 120)).save(folder / "a.jpg", exif=exif)
    scene(1, (160, 120)).save(folder / "copy.jpg", quality=60)
    scene(2, (160, 120)).save(folder / "b.jpg")
    (folder / "page.html").write_text("<img src=b.jpg alt=lighthouse>")
    for n, name in enumerate("ab"):
        film(folder / f"{name}.mp4", shots([3, 4 + n], seconds=1))
        encode(folder / f"{name}.ogg", tune(n, 2))
        encode(folder / f"{name}.opus", np.concatenate([say([n, 2, 3]), np.zeros(4000)] * 3))
        (folder / f"{name}.stl").write_bytes(
            solids.stl(solids.revolved(solids.PROFILES["vase"], 6 + n))
        )


def write_index(folder):
    likeness = Likeness(HOME / "index")
    likeness.index(folder, "--method", "all")
    likeness.run("tag", "add", "Größe", "--user", "ana", *folder.glob("a.*"))
    likeness.run("tag", "add", "sand, wind", "--user", "ben", folder / "a.jpg")
    likeness.run("dupes", "--dismiss", folder / "a.jpg", folder / "copy.jpg")
    likeness.run("import", "/dev/stdin", "--as", "points", stdin="near 3 4\nfar 6 8\nzero 0 0\n")
    return likeness.info()["format"]


def anonymous(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def main():
    HOME.mkdir()
    try:
        os.chdir(HOME)
        write_files(HOME / "files")
        number = write_index(HOME / "files")
        SAMPLES.mkdir(exist_ok=True)
        with tarfile.open(SAMPLES / f"{number}.tar.xz", "w:xz") as archive:
            for name in "files", "index/catalog.db", "index/tags.db":
                archive.add(name, filter=anonymous)
    finally:
        shutil.rmtree(HOME)


if __name__ == "__main__":
    main()
