"""Measuring commands against each other.

Contenders take turns, so that a change in the machine's speed falls on all alike, and each is
judged by its median. A first, untimed run warms the page cache and is watched for memory.
"""

import contextlib
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

Command = Sequence[str | Path]

MEMORY_SAMPLE_SECONDS = 0.002


@dataclass(frozen=True)
class Contender:
    name: str
    command: Command
    prepare: Callable[[], None] = lambda: None  # runs before each turn, untimed


@dataclass(frozen=True)
class Result:
    name: str
    times: Sequence[float]
    peak_bytes: int

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)

    @property
    def spread(self) -> float:
        """The median deviation from the median, as a share of it."""
        return statistics.median(abs(t - self.seconds) for t in self.times) / self.seconds


def wall_time(contender: Contender) -> float:
    contender.prepare()
    start = time.perf_counter()
    subprocess.run(contender.command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_memory(contender: Contender) -> int:
    """The most that the command and its descendants were seen to hold resident together."""
    contender.prepare()
    peak = 0
    with subprocess.Popen(contender.command, stdout=subprocess.DEVNULL) as running:
        root = psutil.Process(running.pid)
        while running.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [root, *root.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(MEMORY_SAMPLE_SECONDS)
    return peak


def peak_and_time(command: Command) -> tuple[int, float]:
    """For work that is too long to do twice. The watching slows it a little."""
    start = time.perf_counter()
    return peak_memory(Contender("", command)), time.perf_counter() - start


def race(contenders: Sequence[Contender], rounds: int) -> list[Result]:
    peaks = [peak_memory(contender) for contender in contenders]
    turns = [[wall_time(contender) for contender in contenders] for _ in range(rounds)]
    return [
        Result(contender.name, [turn[n] for turn in turns], peaks[n])
        for n, contender in enumerate(contenders)
    ]
