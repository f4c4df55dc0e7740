"""The routes of `scale` at ten million rows, beside FAISS flat. It needs 20 GB of disk.

Photos give too few SIFT descriptors, so a million are turned and transposed in ten ways.
"""

import faiss
import numpy as np

from bench import descriptors, report
from bench.costs import cost_of
from bench.descriptors import Vectors
from bench.neighbours import LIMIT, Task
from bench.programs import Index
from bench.settings import CORES, scaled
from bench.timing import Command, peak_and_time
from bench.topics.scale import ADDED, SIZES, WANTED, calls, command_cost, saved, search

WAYS, QUERIES = 10, 200


def varied(vectors: Vectors) -> Vectors:
    cells = vectors.reshape(-1, 4, 4, 8)
    ways = (np.roll(cells.swapaxes(1, 1 + n % 2), n // 2, axis=3) for n in range(WAYS))
    return np.concatenate([way.reshape(vectors.shape) for way in ways])


def step(what: str, command: Command) -> list[str]:
    peak, seconds = peak_and_time(command)
    return [what, report.duration(seconds), f"{peak / 1e6:,.0f} MB"]


def run() -> None:
    faiss.omp_set_num_threads(CORES)
    vectors, queries = descriptors.sift(scaled(SIZES[-1]) + ADDED)
    base, queries = varied(vectors[: scaled(SIZES[-1])]), queries[:QUERIES]
    file, one, many = saved("base", base), saved("one", queries[:1]), saved("many", queries)
    index = Index("scale")
    steps = [step("import", index.command("import", file, "--as", "v"))]
    file.unlink()
    for route in "auto", "fast":
        steps.append(step(f"the first search by {route}", search(index, one, "l2", route)))
        command_cost(search(index, one, "l2", route))
        steps.append(step("a later one", search(index, one, "l2", route)))
    report.table(f"Commands on {len(base):,} rows of 128", ["", "time", "peak memory"], steps)

    exact, batch = calls(index, many, "l2")
    found, fast = calls(index, many, "l2", WANTED)
    task = Task(base, queries, np.linalg.norm(base[exact[:, -1]] - queries, axis=1))
    lone = cost_of(lambda: faiss.knn(queries[:1], base, LIMIT), 3), calls(index, one, "l2")[1]
    flat = cost_of(lambda: faiss.knn(queries, base, LIMIT))
    races = {
        "one query, auto": lone,
        f"{QUERIES} queries, auto": (flat, batch),
        f"the same, fast, at a recall of {task.recall(found):.3f}": (flat, fast),
    }
    rows = [[what, str(peer), str(ours), peer.times(ours)] for what, (peer, ours) in races.items()]
    report.table("On the open index", ["", "FAISS flat", "Likeness", "speed-up"], rows)
    index.clear()
