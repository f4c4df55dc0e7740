"""Results as Markdown."""

import platform
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bench.settings import CORES, SCALE
from bench.timing import Result


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    scale = "" if SCALE == 1 else f" Inputs are scaled by {SCALE:g}."
    return f"{model[1] if model else platform.machine()}, {CORES} cores, {system}.{scale}"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in [header, ["---", *["---:"] * (len(header) - 1)], *rows]:
        print(f"| {' | '.join(row)} |", flush=True)


def comparison(
    title: str, results: Sequence[Result], columns: Mapping[str, Callable[[Result], str]]
) -> None:
    """Each result's time, also as a multiple of the first's, then the given columns."""
    rows = [
        [
            result.name,
            f"{duration(result.seconds)} ± {result.spread:.0%}",
            f"{result.seconds / results[0].seconds:.2f}x",
            *(cell(result) for cell in columns.values()),
        ]
        for result in results
    ]
    table(title, ["", f"median of {len(results[0].times)}", "relative time", *columns], rows)
