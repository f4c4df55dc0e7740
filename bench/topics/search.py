"""One search by example in a small collection: as a whole command, and as a call to lk_search."""

import statistics
import subprocess
from pathlib import Path

from bench import inputs, report
from bench.programs import Index, driver
from bench.settings import PHOTOS, scaled
from bench.timing import Command, Contender, race


def call_seconds(index: Index, example: Path, rounds: int) -> float:
    command: Command = [driver("search_calls"), index.directory, *[example] * rounds]
    return statistics.median(map(float, subprocess.check_output(command).split()))


def run() -> None:
    folder = PHOTOS or inputs.small_jpegs(scaled(1000))
    files = inputs.images_in(folder)
    index = Index("search")
    index.run("index", folder)
    examples = {
        "an indexed photo": files[0],
        "a new 160 x 120 JPEG": inputs.images_in(inputs.distinct_photos(2))[0],
        "a new 12-megapixel JPEG": inputs.images_in(inputs.camera_jpegs(2))[0],
    }
    rounds = scaled(101)
    commands = [Contender(what, index.command("search", path)) for what, path in examples.items()]
    rows = [
        [
            result.name,
            report.duration(result.seconds),
            report.duration(call_seconds(index, examples[result.name], rounds)),
        ]
        for result in race(commands, rounds)
    ]
    title = f"Searching {len(files):,} photos, median of {rounds}"
    report.table(title, ["example", "likeness search", "lk_search"], rows)
