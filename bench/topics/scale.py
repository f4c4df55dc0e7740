"""Searching up to a million SIFT descriptors, beside FAISS and usearch on the same threads.

$GRAPH_ROWS is the largest collection to build HNSW graphs for, which takes most of the time.
"""

import functools
import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import faiss
import numpy as np
import usearch
from matplotlib.figure import Figure

from bench import descriptors, neighbours, report
from bench.costs import Cost, cost_of, middle
from bench.descriptors import Vectors
from bench.neighbours import LIMIT, Curve, Point, Rows, Task
from bench.programs import Index, driver
from bench.settings import CORES, WORK, scaled
from bench.timing import Command, Contender, peak_memory

SIZES = (10_000, 100_000, 1_000_000)
GRAPH_ROWS = int(os.environ.get("GRAPH_ROWS") or SIZES[-1])
QUERIES, LONE_QUERIES, ADDED = 1000, 5, 100
METRICS = {"l2": faiss.METRIC_L2, "cosine": faiss.METRIC_INNER_PRODUCT, "l1": faiss.METRIC_L1}
WANTED = 0.95
FLOORS = (0.8, 0.85, 0.9, 0.92, 0.94, WANTED, 0.98)
COARSE_BYTES = 128 // 2 + 6  # of each row, which a lone query reads at least


def saved(name: str, vectors: Vectors) -> Path:
    np.save(WORK / f"scale-{name}.npy", vectors)
    return WORK / f"scale-{name}.npy"


def search(index: Index, queries: Path, metric: str, route: str = "auto") -> Command:
    options = "--metric", metric, "--via", route, "-k", str(LIMIT)
    return index.command("search", "--vectors", queries, *options)


def command_cost(command: Command, turns: int = 1) -> Cost:
    return cost_of(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), turns)


@functools.cache
def caller() -> Path:
    return driver("vector_calls")


def calls(index: Index, queries: Path, metric: str, floor: float = 0) -> tuple[Rows, Cost]:
    """Through the library, on an open index; by the route fast if there is a floor."""
    options = metric, "fast" if floor else "auto", str(floor), "5"
    command: Command = [caller(), index.directory, queries, *options]
    names, *turns = subprocess.check_output(command, text=True).splitlines()
    rows = np.array(names.split(), np.int64).reshape(-1, LIMIT)
    return rows, middle([Cost(*map(float, turn.split())) for turn in turns])


def bandwidth() -> float:
    """Bytes a second that all cores read from far more than the caches hold."""
    parts = [np.ones((1 << 26) // CORES, np.uint64) for _ in range(CORES)]
    with ThreadPoolExecutor(CORES) as pool:
        seconds = min(cost_of(lambda: list(pool.map(np.max, parts))).wall for _ in range(5))
    return sum(part.nbytes for part in parts) / seconds


def exact(index: Index, base: Vectors, queries: Vectors, metric: str, memory: float) -> list[str]:
    flat = faiss.IndexFlat(base.shape[1], METRICS[metric])
    lengths = np.linalg.norm(base, axis=1, keepdims=True).clip(1e-9) if metric == "cosine" else 1
    flat.add(base / lengths)
    turns = []
    for query in queries[:LONE_QUERIES, None]:
        one = saved("one", query)
        peer = cost_of(functools.partial(flat.search, query, LIMIT), 3)
        turns.append((peer, calls(index, one, metric)[1], command_cost(search(index, one, metric))))
    theirs, warm, cold = (middle(side) for side in zip(*turns, strict=True))
    share = len(base) * COARSE_BYTES / warm.wall / memory
    row = [metric, str(theirs), str(warm), theirs.times(warm), f"{share:.0%}", theirs.times(cold)]

    many = queries[: QUERIES // 10] if metric == "l1" else queries  # FAISS has no product for l1
    theirs, ours = (
        cost_of(lambda: flat.search(many, LIMIT)),
        calls(index, saved("many", many), metric)[1],
    )
    return [*row, f"{len(many):,}", str(ours), theirs.times(ours)]


def at_wanted(curve: Curve) -> Point | None:
    return min((p for p in curve.points if p[0] >= WANTED), key=lambda p: p[1].cpu, default=None)


def approximate(index: Index, base: Vectors, queries: Vectors) -> list[Curve]:
    file = saved("many", queries)
    task = Task(
        base, queries, np.linalg.norm(base[calls(index, file, "l2")[0][:, -1]] - queries, axis=1)
    )
    index.clear_cache()
    build = command_cost(search(index, file, "l2", "fast"))
    answers = (calls(index, file, "l2", floor) for floor in FLOORS)
    points = [(task.recall(rows), cost) for rows, cost in answers]
    curves = [Curve("Likeness", build, points), *neighbours.inverted_lists(task)]
    if len(base) <= GRAPH_ROWS:
        curves += [neighbours.faiss_graph(task), neighbours.usearch_graph(task)]

    reached = ["reached", *(f"{recall:.3f}" for recall, _ in points)]
    report.table(f"Recall among {len(base):,} rows", ["asked for", *map(str, FLOORS)], [reached])
    usual = points[FLOORS.index(WANTED)]
    ours = at_wanted(curves[0]) or usual
    chosen = [("Likeness, --recall 0.95", build, usual)]
    chosen += [(c.name, c.build, point) for c in curves if (point := at_wanted(c))]
    rows = [
        [name, f"{recall:.3f}", str(cost), cost.times(ours[1]), str(built), built.times(build)]
        for name, built, (recall, cost) in chosen
    ]
    header = ["", "recall", f"{len(queries):,} queries", "relative", "building", "relative"]
    report.table(f"The quickest to a recall of {WANTED} among {len(base):,} rows", header, rows)
    return curves


def upkeep(index: Index, base: Path, added: Vectors) -> list[str]:
    """Spoils the index."""
    one, many = saved("one", added[:1]), WORK / "scale-many.npy"
    command_cost(search(index, one, "l2"))
    peaks = [peak_memory(Contender("", search(index, many, "l2", via))) for via in ("auto", "fast")]
    adding = command_cost(index.command("import", saved("added", added), "--as", "v", "--append"))
    after = [adding + command_cost(search(index, one, "l2", via)) for via in ("auto", "fast")]
    importing = peak_memory(Contender("", index.command("import", base, "--as", "v"), index.clear))
    shares = (f"{peak / base.stat().st_size:.0%}" for peak in peaks)
    return [f"{importing / 1e6:.0f} MB", *shares, *map(str, after)]


def plot(results: Sequence[tuple[int, list[Curve]]]) -> Path:
    figure = Figure((4.5 * len(results), 4), layout="constrained")
    for n, (rows, curves) in enumerate(results, 1):
        axes = figure.add_subplot(1, len(results), n, title=f"{rows:,} rows", yscale="log")
        for curve in curves:
            front: list[tuple[float, float]] = []
            for recall, cost in sorted(curve.points, key=lambda point: -point[0]):
                if recall >= FLOORS[0] and (not front or QUERIES / cost.wall > front[-1][1]):
                    front.append((recall, QUERIES / cost.wall))
            axes.plot([r for r, _ in front], [q for _, q in front], "o-", label=curve.name)
        axes.set(xlabel=f"recall@{LIMIT}", ylabel="queries a second")
        axes.grid(which="both", alpha=0.3)
        axes.legend(fontsize="small")
    figure.savefig(WORK / "scale.svg")
    return WORK / "scale.svg"


def run() -> None:
    faiss.omp_set_num_threads(CORES)
    vectors, queries = descriptors.sift(scaled(SIZES[-1]) + ADDED)
    queries, memory, results, kept = queries[:QUERIES], bandwidth(), [], []
    print(f"\nFAISS {faiss.__version__}, usearch {usearch.__version__}; CPU time is in brackets.")
    print(f"Memory reads at {memory / 1e9:.0f} GB/s. The load is {os.getloadavg()[0]:.1f}.")
    for size in map(scaled, SIZES):
        index, base = Index("scale"), vectors[:size]
        file = saved("base", base)
        index.run("import", file, "--as", "v")
        header = ["", "FAISS, one query", "Likeness", "speed-up", "share of bandwidth"]
        header += ["speed-up of a cold command", "batch of", "Likeness", "speed-up"]
        rows = [exact(index, base, queries, metric, memory) for metric in METRICS]
        report.table(f"Exact search of {size:,} rows, against FAISS flat", header, rows)
        results.append((size, approximate(index, base, queries)))
        kept.append([f"{size:,}", *upkeep(index, file, vectors[-ADDED:])])
        index.clear()
        file.unlink()
    header = ["rows", "import's memory", "auto's, over the vectors", "fast's"]
    header += [f"adding {ADDED}, then auto", "then fast"]
    report.table("Memory and upkeep", header, kept)
    print(f"\nRecall against queries a second is in {plot(results)}.")
    print(f"The load is {os.getloadavg()[0]:.1f}.")
