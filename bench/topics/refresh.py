"""`likeness index` when nothing has changed, beside merely listing the files' times."""

from bench import inputs, report
from bench.programs import large_collection
from bench.settings import scaled
from bench.timing import Contender, race


def run() -> None:
    folder, index = large_collection()
    count = len(inputs.images_in(folder))
    contenders = [
        Contender("find -printf %T@", ["find", folder, "-printf", r"%T@\n"]),
        Contender("likeness index", index.command("index", folder)),
    ]
    report.comparison(
        f"Refreshing {count:,} unchanged files",
        race(contenders, rounds=scaled(11)),
        {"peak memory": lambda result: f"{result.peak_bytes / 1e6:.0f} MB"},
    )
