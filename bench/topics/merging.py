"""What a photo costs a cluster: CPU time to index it in a shard and to merge it, and bytes."""

import resource
import time
from collections.abc import Callable
from pathlib import Path

from bench import inputs, report
from bench.programs import Index
from bench.settings import PHOTOS, scaled

SHARDS = 4


def costs(work: Callable[[], None], count: int) -> list[str]:
    """CPU time and elapsed time, for each of `count` photos."""

    def clocks() -> tuple[float, float]:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime, time.perf_counter()

    before = clocks()
    work()
    return [report.duration((b - a) / count) for a, b in zip(before, clocks(), strict=True)]


def measure(what: str, folder: Path) -> list[list[str]]:
    count = len(inputs.images_in(folder))
    shards = [Index(f"shard-{n + 1}") for n in range(SHARDS)]
    merged = Index("merged")

    def index() -> None:
        for n, shard in enumerate(shards):
            shard.run("index", folder, "--shard", f"{n + 1}/{SHARDS}", "--threads", "1")

    def merge() -> None:
        merged.run("merge", *(shard.directory for shard in shards))

    steps = {"index": index, "merge": merge, "merge again": merge}
    rows = [[f"{step}, {count:,} {what}", *costs(work, count)] for step, work in steps.items()]
    return [[*row, f"{merged.size() / count / 1e3:.1f} kB"] for row in rows]


def run() -> None:
    rows = measure("of 12 megapixels", inputs.camera_jpegs(scaled(100)))
    rows += measure("others", PHOTOS or inputs.small_jpegs(scaled(5000)))
    report.table("Shards and merging, for each photo", ["", "CPU", "elapsed", "index"], rows)
