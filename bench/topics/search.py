"""One search by example in a small collection: as a whole command, and as a call to lk_search."""

from bench import inputs, report
from bench.programs import Index
from bench.settings import PHOTOS, scaled
from bench.timing import Contender, race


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
            report.duration(index.call_seconds("look", "auto", [examples[result.name]] * rounds)),
        ]
        for result in race(commands, rounds)
    ]
    title = f"Searching {len(files):,} photos, median of {rounds}"
    report.table(title, ["example", "likeness search", "lk_search"], rows)
