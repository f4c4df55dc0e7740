"""The approximate indexes of FAISS and usearch, each tried with rising effort."""

import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray
from usearch.index import Index as Usearch

from bench.costs import Cost, cost_of
from bench.descriptors import Vectors
from bench.settings import CORES

Rows = NDArray[np.int64]
Point = tuple[float, Cost]  # a recall, and what all the queries cost

LIMIT = 10
ENOUGH = 0.97  # the recall at which a curve ends
EFFORTS = [round(8 * 1.3**step) for step in range(16)]
REFINED = (4, 10)  # candidates for each result


@dataclass(frozen=True)
class Curve:
    name: str
    build: Cost
    points: list[Point]


@dataclass(frozen=True)
class Task:
    base: Vectors
    queries: Vectors
    last: Vectors  # each query's true distance to its last result

    def recall(self, found: Rows) -> float:
        """A row that ties with a true result is as good."""
        distances = np.linalg.norm(self.base[found] - self.queries[:, None], axis=2)
        return float(np.mean((found >= 0) & (distances <= self.last[:, None] * (1 + 1e-6))))

    def point(self, search: Callable[[], Rows]) -> Point:
        found: list[Rows] = []
        cost = cost_of(lambda: found.append(search()))
        return self.recall(found[0]), cost

    def climb(self, search: Callable[[int], Rows]) -> list[Point]:
        search(EFFORTS[0])
        points = []
        for effort in EFFORTS:
            points.append(self.point(functools.partial(search, effort)))
            if points[-1][0] >= ENOUGH:
                break
        return points


def search_faiss(task: Task, index: faiss.Index, settings: str, effort: int) -> Rows:
    space: Any = faiss.ParameterSpace()  # whose stub has the wrong types
    space.set_index_parameters(index, settings.format(effort))
    return np.asarray(index.search(task.queries, LIMIT)[1])


def inverted_lists(task: Task) -> Iterator[Curve]:
    """They share their centres, of which there are as many as Likeness has."""
    rows, width = task.base.shape
    lists = int(2 * rows**0.5)
    sample = task.base[: 40 * lists]
    kmeans = faiss.Kmeans(width, lists, niter=10, min_points_per_centroid=1)
    clustering = cost_of(lambda: kmeans.train(sample))
    refined = [f"nprobe={{}},k_factor_rf={factor}" for factor in REFINED]
    for name, codes, settings in [
        ("IVF-Flat", "Flat", ["nprobe={}"]),
        ("PQ fast-scan, refined", f"PQ{width // 2}x4fs,RFlat", refined),
    ]:
        index = faiss.index_factory(width, f"IVF{lists},{codes}")
        faiss.extract_index_ivf(index).quantizer.add(kmeans.centroids)
        build = clustering + cost_of(functools.partial(index.train, sample))
        build += cost_of(functools.partial(index.add, task.base))
        curves = (task.climb(functools.partial(search_faiss, task, index, s)) for s in settings)
        yield Curve(f"FAISS {name}", build, list(itertools.chain(*curves)))


def faiss_graph(task: Task) -> Curve:
    index = faiss.index_factory(task.base.shape[1], "HNSW32")
    build = cost_of(lambda: index.add(task.base))
    search = functools.partial(search_faiss, task, index, "efSearch={}")
    return Curve("FAISS HNSW", build, task.climb(search))


def usearch_graph(task: Task) -> Curve:
    index: Any = Usearch(ndim=task.base.shape[1], metric="l2sq")
    build = cost_of(lambda: index.add(np.arange(len(task.base)), task.base, threads=CORES))

    def search(effort: int) -> Rows:
        index.expansion_search = effort
        return np.asarray(index.search(task.queries, LIMIT, threads=CORES).keys, np.int64)

    return Curve("usearch", build, task.climb(search))
