"""Folders of photos, cut from the distribution's photographs and kept under build/ for next time.

Photo n of a set depends on n alone, so a smaller set is the start of a larger one.
"""

import functools
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from bench.settings import CORES, WORK

SOURCES = Path("/usr/share/backgrounds/mate/nature")
FILES_A_FOLDER = 500
SHOT_NOISE, READ_NOISE = 0.2, 1.5  # in grey levels; with these, 12 megapixels take 2 to 4 MB


@functools.cache
def sources(side: int) -> list[Image.Image]:
    photos = [Image.open(path).convert("RGB") for path in sorted(SOURCES.glob("*.jpg"))]
    for photo in photos:
        photo.thumbnail((side, side))
    return photos


def scene(n: int, size: tuple[int, int]) -> Image.Image:
    """A random part of a source, perhaps mirrored, in a light of its own."""
    rng = np.random.default_rng(n)
    photos = sources(3 * size[0])
    source = photos[n % len(photos)]
    zoom = min(source.width / size[0], source.height / size[1]) * rng.uniform(0.35, 0.99)
    width, height = size[0] * zoom, size[1] * zoom
    x, y = rng.uniform(0, source.width - width), rng.uniform(0, source.height - height)
    photo = source.resize(size, Image.Resampling.BILINEAR, (x, y, x + width, y + height))
    curves = 255 * np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.4, (3, 1))
    photo = photo.point(curves.round().astype(int).ravel().tolist())
    return ImageOps.mirror(photo) if rng.random() < 0.5 else photo


def with_sensor_noise(photo: Image.Image, seed: int) -> Image.Image:
    """A sensor's noise grows with the root of the light, and is most of a camera file's bytes."""
    pixels = np.asarray(photo, np.float32)
    noise = np.random.default_rng(seed).standard_normal((*pixels.shape[:2], 1), np.float32)
    pixels += noise * np.sqrt(SHOT_NOISE**2 * pixels + READ_NOISE**2)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def write_camera_jpeg(n: int, stem: Path) -> None:
    photo = with_sensor_noise(scene(n, (4000, 3000)), n)
    photo.save(stem.with_suffix(".jpg"), quality=93, subsampling="4:2:2" if n % 2 else "4:2:0")


def write_plain(size: tuple[int, int], suffix: str, n: int, stem: Path) -> None:
    scene(n, size).save(stem.with_suffix(suffix), quality=85)


def folder_of(name: str, count: int, write: Callable[[int, Path], None]) -> Path:
    folder = WORK / f"{name}-{count}"
    if not folder.exists():
        print(f"Making {folder}", file=sys.stderr)
        unfinished = folder.with_suffix(".part")
        shutil.rmtree(unfinished, ignore_errors=True)
        stems = [unfinished / f"{n // FILES_A_FOLDER:04}" / f"{n:07}" for n in range(count)]
        for stem in stems[::FILES_A_FOLDER]:
            stem.parent.mkdir(parents=True)
        with ProcessPoolExecutor(CORES) as pool:
            list(pool.map(write, range(count), stems, chunksize=1 + count // (8 * CORES)))
        unfinished.rename(folder)
    return folder


def camera_jpegs(count: int) -> Path:
    """Baseline, 12 megapixels."""
    return folder_of("camera", count, write_camera_jpeg)


def small_jpegs(count: int) -> Path:
    return folder_of("small", count, functools.partial(write_plain, (500, 375), ".jpg"))


def pngs(count: int) -> Path:
    return folder_of("png", count, functools.partial(write_plain, (1280, 800), ".png"))


def distinct_photos(count: int) -> Path:
    """Tiny JPEGs, all different, for topics that need a great many."""
    return folder_of("distinct", count, functools.partial(write_plain, (160, 120), ".jpg"))


def images_in(folder: Path) -> list[Path]:
    suffixes = {".jpg", ".jpeg", ".png", ".webp", ".gif", ".tif", ".tiff"}
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in suffixes)
