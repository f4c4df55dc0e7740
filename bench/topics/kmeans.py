"""k-means beside FAISS's: the same vectors, clusters, rounds and threads."""

import statistics
import subprocess
import time
from pathlib import Path

import faiss
import numpy as np
from numpy.typing import NDArray

from bench import report
from bench.programs import driver
from bench.settings import CORES, WORK, scaled
from bench.timing import Command

Vectors = NDArray[np.float32]

SHAPES = [(100_000, 964, 316), (100_000, 384, 1024), (200_000, 128, 512), (200_000, 16, 256)]
ROUNDS = 10
TURNS = 3


def make_vectors(rows: int, width: int) -> Vectors:
    """Overlapping clusters with a falling spectrum, which no run settles in so few rounds."""
    rng = np.random.default_rng(0)
    centres = rng.standard_normal((5000, width), np.float32)
    vectors = (
        rng.standard_normal((rows, width), np.float32) + centres[rng.integers(5000, size=rows)]
    )
    return np.asarray(vectors / np.sqrt(np.arange(1, width + 1)), np.float32)


def ours(file: Path, width: int, clusters: int) -> tuple[float, Vectors]:
    output = file.with_suffix(".centres")
    numbers = map(str, (width, clusters, ROUNDS, CORES))
    command: Command = [driver("kmeans_timer", "tools"), file, *numbers, output]
    seconds = float(subprocess.check_output(command))
    return seconds, np.fromfile(output, np.float32).reshape(clusters, width)


def theirs(vectors: Vectors, clusters: int) -> tuple[float, Vectors]:
    rows, width = vectors.shape
    all_rows = {"min_points_per_centroid": 1, "max_points_per_centroid": rows}
    kmeans = faiss.Kmeans(width, clusters, niter=ROUNDS, **all_rows)
    start = time.perf_counter()
    kmeans.train(vectors)
    return time.perf_counter() - start, np.asarray(kmeans.centroids, np.float32)


def compare(rows: int, width: int, clusters: int) -> list[str]:
    vectors, file = make_vectors(rows, width), WORK / "kmeans.floats"
    vectors.tofile(file)
    turns = [(ours(file, width, clusters), theirs(vectors, clusters)) for _ in range(TURNS)]
    file.unlink()
    times = [statistics.median(turn[side][0] for turn in turns) for side in (0, 1)]
    errors = [faiss.knn(vectors, centres, 1)[0].mean() for _, centres in turns[0]]
    return [
        f"{rows:,} x {width}, K = {clusters:,}",
        *map(report.duration, times),
        f"{times[1] / times[0]:.1f}x",
        f"{errors[0] / errors[1]:.3f}",
    ]


def run() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    faiss.omp_set_num_threads(CORES)
    rows = [compare(scaled(count), width, scaled(k)) for count, width, k in SHAPES]
    header = ["vectors", "Likeness", "FAISS", "speed-up", "squared error over FAISS's"]
    report.table(f"k-means, {ROUNDS} rounds, against FAISS {faiss.__version__}", header, rows)
