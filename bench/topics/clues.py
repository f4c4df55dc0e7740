"""Colours, sketches, mixed clues and diffusion in a large collection, each as a whole command."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter

from bench import inputs, report
from bench.programs import large_collection
from bench.settings import WORK, scaled
from bench.timing import Contender, race

CANVAS = 640, 480


def drawing() -> Path:
    page = Image.new("RGB", CANVAS, "white")
    pen = ImageDraw.Draw(page)
    pen.line([(20, 400), (200, 150), (330, 310), (440, 200), (620, 400)], "black", 4)
    pen.ellipse((480, 40, 570, 130), outline="black", width=4)
    page.save(WORK / "drawing.png")
    return WORK / "drawing.png"


def painting() -> Path:
    blurred = inputs.scene(0, CANVAS).filter(ImageFilter.GaussianBlur(20))
    blurred.quantize(6).convert("RGBA").save(WORK / "painting.png")
    return WORK / "painting.png"


def run() -> None:
    folder, index = large_collection()
    files = inputs.images_in(folder)
    a, b, c = (files[len(files) * n // 4] for n in (1, 2, 3))
    searches: dict[str, list[str | Path]] = {
        "an example": [a],
        "a colour": ["--color", "red"],
        "three colours": ["--color", "navy:50%,gold,white"],
        "a line drawing": ["--sketch", drawing()],
        "a painting": ["--sketch", painting()],
        "three examples": [a, b, c],
        "an example and a `--not`": [a, "--not", b],
        "an example and a colour": [a, "--color", "red^0.5"],
        "an example, with diffusion": [a, "--rerank", "diffusion"],
        "a colour, with diffusion": ["--color", "red", "--rerank", "diffusion"],
    }
    commands = [Contender(what, index.command("search", *args)) for what, args in searches.items()]
    rounds = scaled(21)
    rows = [[result.name, report.duration(result.seconds)] for result in race(commands, rounds)]
    title = f"Clues in {len(files):,} photos, median of {rounds}"
    report.table(title, ["query", "command"], rows)
