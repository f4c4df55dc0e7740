"""VisualRank on a large set, and searches that verify a shortlist, also beside OpenCV's SIFT."""

import sys

from bench import inputs, report
from bench.programs import Index
from bench.settings import PHOTOS, ROOT, scaled
from bench.timing import Contender, Result, race

SHORTLIST = 100


def memory(result: Result) -> str:
    return f"{result.peak_bytes / 1e6:.0f} MB"


def run() -> None:
    files = inputs.images_in(PHOTOS or inputs.small_jpegs(scaled(1000)))[: scaled(1000)]
    index, few, none = Index("reranking"), Index("shortlist"), Index("none")
    index.run("index", *files)
    few.run("index", *files[: SHORTLIST + 1])
    ranks = [
        Contender("indexed", index.command("rank", *files)),
        Contender("not indexed", none.command("rank", *files)),
    ]
    report.comparison(f"rank on {len(files):,} photos", race(ranks, 3), {"memory": memory})

    options = ["--rerank", "geometry"], ["--rerank", "visualrank"], ["--box", "100,80,250,200"]
    searches = [Contender(" ".join(o), index.command("search", files[0], *o)) for o in options]
    report.comparison(f"Searching {len(files):,} photos", race(searches, 5), {"memory": memory})

    rivals = [
        Contender("likeness", few.command("search", files[0], "--rerank", "geometry")),
        Contender("OpenCV", [sys.executable, ROOT / "bench/sift.py", *files[: SHORTLIST + 1]]),
    ]
    report.comparison("Verifying a shortlist, start-up included", race(rivals, 5), {})
