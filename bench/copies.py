"""Folders of unrelated photos with edited copies among them, and scoring what a tool finds there.

A file's name up to its hyphen says which photo it shows.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from bench import inputs

Size = tuple[int, int]
Edit = Callable[[Image.Image], Image.Image]

EVERY = 5  # one file in so many is a copy of the one before
MESH = 4


def crumpled(rng: np.random.Generator, size: Size) -> Image.Image:
    """Part of a source, bent so that no other part is a copy of it."""
    photos = inputs.sources(max(640, size[0]))
    source = photos[rng.integers(len(photos))]
    steps = np.linspace(0, 1, MESH + 1)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1)
    bent = grid + rng.uniform(-0.4, 0.4, grid.shape) / MESH
    span = rng.uniform(0.4, 0.8)
    bent = (rng.uniform(0.06, 0.94 - span, 2) + span * bent) * source.size
    bent = np.rot90(bent, int(rng.integers(4)))
    cuts = (grid * size).round().astype(int)
    mesh = [
        (
            (*cuts[y, x].tolist(), *cuts[y + 1, x + 1].tolist()),
            bent[[y, y + 1, y + 1, y], [x, x, x + 1, x + 1]].ravel().tolist(),
        )
        for y, x in itertools.product(range(MESH), repeat=2)
    ]
    smoothing = Image.Resampling.BILINEAR if size[0] > 200 else Image.Resampling.NEAREST
    return source.transform(size, Image.Transform.MESH, mesh, smoothing)


def photo(n: int, size: Size) -> Image.Image:
    rng = np.random.default_rng(n)
    return ImageOps.autocontrast(Image.blend(crumpled(rng, size), crumpled(rng, size), 0.5))


def captioned(image: Image.Image) -> Image.Image:
    width, height = image.size
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, width, height // 6), "white")
    pen.text((width // 20, 0), "A day out", "black", ImageFont.load_default(height // 8))
    return image


EDITS: dict[str, Edit] = {
    "resaved": lambda image: image,
    "resized": lambda image: image.reduce(2),
    "greyed": ImageOps.grayscale,
    "brightened": lambda image: image.point(lambda level: round(255 * (level / 255) ** 0.7)),
    "mirrored": ImageOps.mirror,
    "turned": lambda image: image.transpose(Image.Transpose.ROTATE_270),
    "tilted": lambda image: image.rotate(4, Image.Resampling.BILINEAR),
    "cropped": lambda image: image.crop((image.width // 4, 0, image.width, image.height * 4 // 5)),
    "bordered": lambda image: ImageOps.expand(image, image.height // 10, "white"),
    "captioned": captioned,
}


def write(size: Size, n: int, stem: Path) -> None:
    is_copy = n % EVERY == EVERY - 1
    image = photo(n - is_copy, size)
    if size[0] > 2000:
        image = inputs.with_sensor_noise(image, n - is_copy)
    edit = list(EDITS)[n // EVERY % len(EDITS)]
    path = stem.with_name(f"{n - is_copy:07}-{edit if is_copy else 'original'}.jpg")
    (EDITS[edit](image) if is_copy else image).save(path, quality=80 if is_copy else 92)


def folder(count: int, size: Size) -> Path:
    return inputs.folder_of(f"copies-{size[0]}", count, functools.partial(write, size))


def score(groups: Iterable[Sequence[str]], count: int) -> tuple[float, float]:
    """Recall and precision over pairs, for a folder of `count` files."""
    pairs = {pair for group in groups for pair in itertools.combinations(sorted(group), 2)}
    right = sum(Path(a).name.split("-")[0] == Path(b).name.split("-")[0] for a, b in pairs)
    return right / max(count // EVERY, 1), right / len(pairs) if pairs else 1
