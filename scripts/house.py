"""Checks that every #include in the given files runs down the house of docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import PurePath

# From the ground up. A folder includes its own headers and those of lower floors.
FLOORS = [
    ["base"],
    ["kernel", "text"],
    ["cluster", "media", "metric", "model", "vectors"],
    ["store", "feature"],
    ["ingest", "merge", "search"],
    ["eval", "dupes"],
    ["decoder", "tools"],
]
FLOOR = {folder: floor for floor, folders in enumerate(FLOORS) for folder in folders}
CLIENTS = {"bench", "cli", "examples", "include", "server"}  # see only the public header
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)/[^/">]+[">]')


def flaws(path: PurePath) -> Iterator[str]:
    folder = path.parts[1] if path.parts[0] == "src" else path.parts[0]
    if folder == "tests":
        return
    if folder not in FLOOR and folder not in CLIENTS:
        yield f"{path}: {folder}/ has no place in the house; give it one in scripts/house.py"
        return
    with open(path, encoding="utf-8") as source:
        for number, line in enumerate(source, 1):
            match = INCLUDE.match(line)
            target = match[1].split("/")[0] if match else folder
            if target == "..":
                yield f"{path}:{number}: name the header from src/, without '..'"
            elif target != folder and target in FLOOR and FLOOR[target] >= FLOOR.get(folder, 0):
                yield f"{path}:{number}: {folder}/ may not include from {target}/"


if __name__ == "__main__":
    sys.exit("\n".join(flaw for name in sys.argv[1:] for flaw in flaws(PurePath(name))) or None)
