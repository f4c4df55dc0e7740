"""The programs under test."""

import functools
import shutil
import statistics
import subprocess
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

from bench import inputs
from bench.settings import BUILD, PHOTOS, ROOT, WORK, scaled
from bench.timing import Command


class Index:
    """An index of the benchmark's own, empty at first unless it is `kept` from an earlier run."""

    def __init__(self, name: str, kept: bool = False) -> None:
        self.directory = WORK / "indexes" / name
        if not kept:
            self.clear()

    def clear(self) -> None:
        shutil.rmtree(self.directory, ignore_errors=True)

    def clear_cache(self) -> None:
        shutil.rmtree(self.directory / "cache", ignore_errors=True)

    def command(self, *arguments: str | Path) -> Command:
        return [BUILD / "likeness", *arguments, "--index", self.directory, "--quiet"]

    def run(self, *arguments: str | Path) -> None:
        subprocess.run(self.command(*arguments), stdout=subprocess.DEVNULL, check=True)

    def call_seconds(self, method: str, route: str, examples: Sequence[Path]) -> float:
        """The median time of lk_search, with the index open."""
        command: Command = [driver("search_calls"), self.directory, method, route, *examples]
        return statistics.median(map(float, subprocess.check_output(command).split()))

    def size(self) -> int:
        return sum(path.stat().st_size for path in self.directory.rglob("*") if path.is_file())


def large_collection() -> tuple[Path, Index]:
    """100,000 photos, or $PHOTOS, with every method. That takes minutes, so the index is kept."""
    folder = PHOTOS or inputs.distinct_photos(scaled(100_000))
    index = Index(f"large-{zlib.crc32(bytes(folder)):08x}", kept=True)
    index.run("index", folder)
    return folder, index


def driver(name: str, folder: str = "bench") -> Path:
    """Builds FOLDER/NAME.c."""
    target = f"{folder}/{name}"
    build: Command = [ROOT / "scripts/build", "release", target]
    subprocess.run(build, stdout=subprocess.DEVNULL, check=True)
    return BUILD / target


@functools.cache
def python_with(tool: str, *more: str) -> Path | None:
    """An environment of the tool's own, with it and `more` from PyPI."""
    home = WORK / "environments" / tool
    python = home / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
    subprocess.run([python, "-m", "pip", "install", "-qq", tool, *more], check=False)
    if subprocess.run([python, "-c", f"import {tool}"], check=False).returncode == 0:
        return python
    print(f"\n{tool} does not run here, and is left out.")
    return None
