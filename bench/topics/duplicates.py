"""`likeness dupes`, indexing included, beside other duplicate finders; then on a large index.

czkawka and imagededup come from PyPI on the first run, each into an environment of its own, as
imagededup brings PyTorch and its gigabytes. fastdup is absent: its release 2.54 declares itself
deprecated and stops.
"""

import shutil
import sys
from pathlib import Path

from bench import copies, report
from bench.programs import Index, python_with
from bench.settings import WORK, scaled
from bench.timing import Command, Contender, Result, race

OURS = "likeness dupes"
ADDED = 100


def output_of(name: str) -> Path:
    return WORK / f"{name}.groups"


def dupes(index: Index, *paths: Path) -> Command:
    command = index.command("dupes", "-0", *paths)
    return ["sh", "-c", 'exec "$@" > "$0"', output_of(OURS), *command]


def rivals(folder: Path) -> list[Contender]:
    pythons = {tool: python_with(tool) for tool in ("czkawka", "imagededup")}
    pythons["findimagedupes"] = Path(sys.executable)
    return [
        Contender(tool, [python, "-m", "bench.dupe_finders", tool, folder, output_of(tool)])
        for tool, python in pythons.items()
        if python
    ]


def accuracy(name: str, count: int) -> str:
    groups = [group.split("\0") for group in output_of(name).read_text().split("\0\0")]
    return "{:.3f}, {:.3f}".format(*copies.score(groups, count))


def memory(result: Result) -> str:
    return f"{result.peak_bytes / 1e6:.0f} MB"


def compare(count: int, size: copies.Size) -> None:
    folder, index = copies.folder(count, size), Index("duplicates")
    ours = Contender(OURS, dupes(index, folder), index.clear)
    report.comparison(
        f"Duplicates among {count:,} JPEGs of {size[0]} x {size[1]}, from no index",
        race([ours, *rivals(folder)], rounds=2),
        {"recall, precision": lambda result: accuracy(result.name, count), "peak memory": memory},
    )


def grow(count: int) -> None:
    folder, index = copies.folder(count, (160, 120)), Index("duplicates")
    index.run("index", folder, "--method", "keypoints")
    latest = sorted(max(folder.iterdir()).iterdir())[-min(ADDED, count // 2) :]

    def forget_verdicts() -> None:
        shutil.rmtree(index.directory / "cache", ignore_errors=True)

    def judge_all_but_the_latest() -> None:
        index.run("remove", *latest)
        index.run("dupes")
        index.run("index")

    contenders = [
        Contender("first run", dupes(index), forget_verdicts),
        Contender(f"again, with {len(latest)} more", dupes(index), judge_all_but_the_latest),
    ]
    results = [race([contender], rounds=1)[0] for contender in contenders]
    report.comparison(
        f"Duplicates among {count:,} indexed photos", results, {"peak memory": memory}
    )
    print(f"\nRecall and precision: {accuracy(OURS, count)}.")


def run() -> None:
    compare(scaled(50), (4000, 3000))
    compare(scaled(1000), (500, 375))
    grow(scaled(100_000))
