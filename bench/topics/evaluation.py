"""Scoring a feature file beside SciPy and NumPy, and reading one beside numpy.loadtxt."""

import sys
from pathlib import Path

import numpy as np

from bench import report
from bench.programs import Index
from bench.settings import WORK, scaled
from bench.timing import Contender, Result, race

WIDTH, CONCEPTS = 225, 20

# In blocks, so that its memory is linear in the collection too.
SCIPY_EVAL = """
import sys, numpy as np
from scipy.spatial.distance import cdist
table = np.loadtxt(sys.argv[1])[:, 1:]
labels = np.loadtxt(sys.argv[2], int)[:, 0]
total = 0
for first in range(0, len(table), 500):
    order = cdist(table[first : first + 500], table, "cityblock").argsort()[:, 1:]
    for hits in labels[order] == labels[first : first + 500, None]:
        ranks = np.flatnonzero(hits) + 1
        total += np.mean(np.arange(1, len(ranks) + 1) / ranks) if len(ranks) else 0
print(total / len(table))
"""
LOADTXT = "import sys, numpy; numpy.loadtxt(sys.argv[1], numpy.float32)"


def make_files(rows: int, form: str) -> tuple[Path, Path]:
    """Vectors around one centre for each concept, and their ground truth."""
    features, truth = WORK / f"features-{rows}-{form[2:]}.txt", WORK / f"truth-{rows}.txt"
    rng = np.random.default_rng(0)
    labels, names = np.arange(rows) % min(CONCEPTS, rows // 2), np.arange(rows)
    vectors = rng.normal(20, 4, (CONCEPTS, WIDTH))[labels] + rng.normal(0, 15, (rows, WIDTH))
    np.savetxt(features, np.column_stack([names, vectors]), ["%d"] + [form] * WIDTH)
    np.savetxt(truth, np.column_stack([labels, names]), "%d")
    return features, truth


def memory(result: Result) -> str:
    return f"{result.peak_bytes / 1e6:.0f} MB"


def scoring(rows: int) -> None:
    features, truth = make_files(rows, "%.5g")
    ours = Index("evaluation").command("eval", "--features", features, "--truth", truth)
    contenders = [
        Contender("likeness eval", ours),
        Contender("cdist and argsort", [sys.executable, "-c", SCIPY_EVAL, features, truth]),
    ]
    title = f"mAP by L1 of all queries in {rows:,} x {WIDTH}"
    report.comparison(title, race(contenders, 1), {"peak memory": memory})


def reading(rows: int, form: str) -> None:
    features, _ = make_files(rows, form)
    index = Index("evaluation")
    contenders = [
        Contender("likeness import, onto the disk", index.command("import", features), index.clear),
        Contender(
            "likeness search --features", index.command("search", "--features", features, "0")
        ),
        Contender("numpy.loadtxt, into memory", [sys.executable, "-c", LOADTXT, features]),
    ]
    title = f"Reading {rows:,} x {WIDTH} written as {form}, each a whole process"
    report.comparison(title, race(contenders, 5), {"peak memory": memory})
    features.unlink()


def run() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    scoring(scaled(10_000))
    reading(scaled(10_000), "%.5g")
    reading(scaled(50_000), "%.5g")
    reading(scaled(10_000), "%.18e")
