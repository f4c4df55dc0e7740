"""Words, filters and listing in a large collection, each as a whole command."""

import datetime
import functools
import io
import itertools
import random
from pathlib import Path

from bench import inputs, report
from bench.programs import Index
from bench.settings import scaled
from bench.timing import Contender, race

COMMON = ["the", "a", "on", "dog", "beach", "red", "bus", "child", "snow", "boat", "tree", "night"]
RARE = ["".join(parts) for parts in itertools.product("bdfgklmnpr", "aiou", "bdfgklmnpr", "aiou")]
WORDS = COMMON + RARE
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
CAMERAS = ["Canon EOS R6", "NIKON Z 6", "Pixel 8", "iPhone 15"]
XMP = (
    'http://ns.adobe.com/xap/1.0/\0<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<r:Description xmlns:d="http://purl.org/dc/elements/1.1/"'
    ' xmlns:x="http://ns.adobe.com/xap/1.0/" xmlns:t="http://ns.adobe.com/tiff/1.0/"'
    ' d:description="{}" d:subject="{}" x:CreateDate="{}" x:Rating="{}" t:Model="{}"/></r:RDF>'
)


@functools.cache
def plain_jpeg(n: int) -> bytes:
    file = io.BytesIO()
    inputs.scene(n, (64, 48)).save(file, "JPEG")
    return file.getvalue()


def write_captioned(n: int, stem: Path) -> None:
    """Twelve words by Zipf's law, a keyword, a date in twenty years, stars and a camera."""
    rng = random.Random(n)
    caption = " ".join(rng.choices(WORDS, cum_weights=ZIPF, k=12))
    date = datetime.datetime(2005, 1, 1) + datetime.timedelta(days=rng.uniform(0, 7305))
    facts = rng.choice(COMMON[3:]), date.isoformat(), rng.randrange(6), rng.choice(CAMERAS)
    xmp = XMP.format(caption, *facts).encode()
    jpeg, segment = plain_jpeg(n % 500), b"\xff\xe1" + (len(xmp) + 2).to_bytes(2, "big") + xmp
    stem.with_name(f"IMG_{stem.name}.jpg").write_bytes(jpeg[:2] + segment + jpeg[2:])


def run() -> None:
    count = scaled(100_000)
    folder = inputs.folder_of("captioned", count, write_captioned)
    index = Index("words")
    index.run("index", folder, "--method", "look")
    example = str(next(folder.rglob("*.jpg")))
    searches = {
        "a rare word": ["--text", RARE[-1]],
        "a word in every name": ["--text", "img"],
        "a sentence of common words": ["--text", "a red dog on the beach"],
        "a phrase, less a word": ["--text", '"red bus" -night'],
        "a category": ["--category", "beach"],
        "a range of dates": ["--after", "2010", "--before", "2020"],
        "a camera and a rating": ["--camera", "nikon", "--rating", "4"],
        "a kind": ["--kind", "image"],
        "words and a date": ["--text", "red bus", "--after", "2019"],
        "words and an example": ["--text", "red bus", example],
    }
    commands = [Contender(what, index.command("search", *args)) for what, args in searches.items()]
    commands.append(Contender("all categories", index.command("info", "--categories")))
    rounds = scaled(21)
    rows = [[result.name, report.duration(result.seconds)] for result in race(commands, rounds)]
    report.table(f"Words in {count:,} photos, median of {rounds}", ["query", "command"], rows)
