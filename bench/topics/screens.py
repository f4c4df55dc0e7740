"""The routes of histogram, regions and wavelet against their scans, in a large collection."""

import json
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench import inputs, report
from bench.programs import Index, large_collection
from bench.settings import scaled
from bench.timing import Command, Contender, race

ROUTES = {
    "histogram": ("scan", "bound", "auto"),
    "regions": ("scan", "bits", "auto"),
    "wavelet": ("scan", "cluster", "shell", "auto"),
}
BATCH = {"histogram": 500, "regions": 20, "wavelet": 50}
LIMIT = 10


def answers(command: Command) -> list[dict[str, Any]]:
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def share_found(answer: dict[str, Any], exact: dict[str, Any]) -> float:
    found, wanted = ({hit["name"] for hit in each["results"]} for each in (answer, exact))
    return len(found & wanted) / len(wanted)


def against_scan(seconds: float, scan: float) -> list[str]:
    return [report.duration(seconds), f"{scan / seconds:.1f}x"]


def compare(index: Index, method: str, files: Sequence[Path]) -> None:
    queries = files[:: max(1, len(files) // BATCH[method])]

    def contenders(examples: Sequence[Path]) -> list[Contender]:
        listing = index.directory.with_name(f"queries-{len(examples)}.txt")
        listing.write_text("".join(f"{path}\n" for path in examples))
        options = "--method", method, "-k", str(LIMIT), "--json", "--queries", listing
        return [Contender(r, index.command("search", *options, "--via", r)) for r in ROUTES[method]]

    alone = race(contenders([queries[len(queries) // 2]]), scaled(11))
    calls = [index.call_seconds(method, route, queries[:20]) for route in ROUTES[method]]
    together = race(contenders(queries), scaled(3))
    found = [answers(contender.command) for contender in contenders(queries)]
    rows = [
        [
            one.name,
            *against_scan(one.seconds, alone[0].seconds),
            *against_scan(call, calls[0]),
            *against_scan(many.seconds / len(queries), together[0].seconds / len(queries)),
            f"{statistics.mean(reply['examined'] for reply in replies):,.0f}",
            f"{statistics.mean(map(share_found, replies, found[0])):.3f}",
        ]
        for one, call, many, replies in zip(alone, calls, together, found, strict=True)
    ]
    batch = f"a query in a batch of {len(queries)}"
    header = ["route", "one command", "speed-up", "lk_search", "speed-up", batch, "speed-up"]
    header += ["examined", "recall"]
    report.table(f"`{method}`: the nearest {LIMIT} of {len(files):,} photos", header, rows)


def run() -> None:
    folder, index = large_collection()
    for method in ROUTES:
        compare(index, method, inputs.images_in(folder))
