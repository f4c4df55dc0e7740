"""Runs another duplicate finder with its defaults, and writes groups as `likeness dupes -0` does.

usage: python -m bench.dupe_finders TOOL FOLDER OUTPUT
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Groups = Iterable[Sequence[str]]

CZKAWKA_DISTANCE = 15  # as in the bindings' own example


def findimagedupes(folder: str) -> Groups:
    command = ["findimagedupes", "-q", "-q", "--recurse", folder]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [[f"/{name}" for name in f" {line}".split(" /")[1:]] for line in found.splitlines()]


def imagededup(folder: str) -> Groups:
    from imagededup.methods import PHash

    found = PHash(verbose=False).find_duplicates(image_dir=folder, recursive=True)
    return [(name, other) for name, others in found.items() for other in others]


def czkawka(folder: str) -> Groups:
    """Its engine, through the bindings on PyPI."""
    from czkawka import ImageSimilarity

    finder = ImageSimilarity()
    finder.set_directories([folder])
    finder.set_similarity(CZKAWKA_DISTANCE)
    return [[str(path) for path in group] for group in finder.find_similar()]


FINDERS: dict[str, Callable[[str], Groups]] = {
    finder.__name__: finder for finder in (findimagedupes, imagededup, czkawka)
}

if __name__ == "__main__":
    tool, folder, output = sys.argv[1:]
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        groups = FINDERS[tool](folder)
    Path(output).write_text("".join("\0".join(group) + "\0\0" for group in groups))
