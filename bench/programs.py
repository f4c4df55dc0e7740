"""The programs under test."""

import shutil
import subprocess
from pathlib import Path

from bench.settings import BUILD, ROOT, WORK
from bench.timing import Command


class Index:
    """An index of the benchmark's own, empty at first."""

    def __init__(self, name: str) -> None:
        self.directory = WORK / "indexes" / name
        self.clear()

    def clear(self) -> None:
        shutil.rmtree(self.directory, ignore_errors=True)

    def command(self, *arguments: str | Path) -> Command:
        return [BUILD / "likeness", *arguments, "--index", self.directory, "--quiet"]

    def run(self, *arguments: str | Path) -> None:
        subprocess.run(self.command(*arguments), stdout=subprocess.DEVNULL, check=True)

    def size(self) -> int:
        return sum(path.stat().st_size for path in self.directory.rglob("*") if path.is_file())


def driver(name: str, folder: str = "bench") -> Path:
    """Builds FOLDER/NAME.c."""
    target = f"{folder}/{name}"
    build: Command = [ROOT / "scripts/build", "release", target]
    subprocess.run(build, stdout=subprocess.DEVNULL, check=True)
    return BUILD / target
