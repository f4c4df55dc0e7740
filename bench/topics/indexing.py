"""A first `likeness index`, beside tools that also reduce every photo to something small.

Every tool gets all the cores: those that use one are started once a core, on a share of the files.
"""

import math
import os
import sys
import tempfile
from pathlib import Path

from bench import inputs, report
from bench.programs import Index, driver
from bench.settings import CORES, PHOTOS, WORK, scaled
from bench.timing import Command, Contender, race

PREVIEW_SIDE = 384


def rivals(files: list[Path], scratch: Path) -> list[Contender]:
    listing = scratch / "files"
    listing.write_bytes(b"\0".join(map(os.fsencode, files)))
    xargs: Command = ["xargs", "--null", "--arg-file", listing]
    shared = [*xargs, f"--max-procs={CORES}", f"--max-args={math.ceil(len(files) / CORES)}"]
    vips = ["vipsthumbnail", "--vips-concurrency=1", f"--size={PREVIEW_SIDE}"]
    contenders = [
        Contender("imagehash (phash)", [*shared, sys.executable, "-m", "bench.phash"]),
        Contender("findimagedupes", [*xargs, "findimagedupes", "-q", "-q", "--no-compare"]),
        Contender("vipsthumbnail", [*shared, *vips, "-o", scratch / "%s.jpg"]),
    ]
    if all(path.suffix.lower() in (".jpg", ".jpeg") for path in files):
        decode = [*shared, driver("decode_eighth")]
        contenders.append(Contender("libjpeg-turbo, decoding at 1/8 only", decode))
    return contenders


def compare(what: str, folder: Path) -> None:
    files = inputs.images_in(folder)
    if not files:
        sys.exit(f"No images in {folder}. Give another folder as PHOTOS.")
    index = Index("indexing")
    ours = Contender("likeness index", index.command("index", folder), index.clear)
    WORK.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        results = race([ours, *rivals(files, Path(scratch))], rounds=scaled(5))
    mean_bytes = sum(path.stat().st_size for path in files) / len(files)
    report.comparison(
        f"Indexing {len(files):,} {what}, {mean_bytes / 1e3:,.0f} kB on average",
        results,
        {
            "photos a second": lambda result: f"{len(files) / result.seconds:,.0f}",
            "peak memory": lambda result: f"{result.peak_bytes / 1e6:.0f} MB",
        },
    )
    print(f"\nThe index takes {index.size() / len(files) / 1e3:.1f} kB a photo.")


def run() -> None:
    if PHOTOS:
        compare("photos", PHOTOS)
    else:
        compare("JPEGs of 12 megapixels", inputs.camera_jpegs(scaled(100)))
        compare("JPEGs of 500 x 375", inputs.small_jpegs(scaled(1000)))
        compare("PNGs of 1280 x 800", inputs.pngs(scaled(100)))
