"""Runs another duplicate finder with its defaults, and writes its groups as `likeness dupes -0` does.

usage: python -m bench.dupe_finders TOOL FOLDER OUTPUT
"""

import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Groups = Iterable[Sequence[str]]


def findimagedupes(folder: str) -> Groups:
    command = ["findimagedupes", "-q", "-q", "--recurse", folder]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [[f"/{name}" for name in f" {line}".split(" /")[1:]] for line in found.splitlines()]


def imagededup(folder: str) -> Groups:
    from imagededup.methods import PHash

    found = PHash(verbose=False).find_duplicates(image_dir=folder, recursive=True)
    return [(name, other) for name, others in found.items() for other in others]


FINDERS: dict[str, Callable[[str], Groups]] = {
    finder.__name__: finder for finder in (findimagedupes, imagededup)
}

if __name__ == "__main__":
    tool, folder, output = sys.argv[1:]
    groups = FINDERS[tool](folder)
    Path(output).write_text("".join("\0".join(group) + "\0\0" for group in groups))
