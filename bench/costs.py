"""Elapsed time together with processor time, which a busy machine disturbs less."""

import resource
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bench import report


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.cpu + other.cpu)

    def __str__(self) -> str:
        return f"{report.duration(self.wall)} ({report.duration(self.cpu)})"

    def times(self, other: "Cost") -> str:
        return f"{self.wall / other.wall:.1f}x ({self.cpu / other.cpu:.1f}x)"


def middle(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(c.wall for c in costs), statistics.median(c.cpu for c in costs))


def cpu_time() -> float:
    """Of this process, and of those that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def cost_of(work: Callable[[], object], turns: int = 1) -> Cost:
    costs = []
    for _ in range(turns):
        wall, cpu = time.perf_counter(), cpu_time()
        work()
        costs.append(Cost(time.perf_counter() - wall, cpu_time() - cpu))
    return middle(costs)
