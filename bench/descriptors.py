"""SIFT descriptors of photos, kept under build/ for next time.

Photos are cut into tiles that do not overlap, and the queries come from tiles of their own. If
there are too few, the photos' mirror images and negatives give others.
"""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from bench import inputs
from bench.settings import PHOTOS, WORK

Vectors = NDArray[np.float32]

TILE = 512
QUERY_TILES = 16  # one in this many


def tiles() -> Iterator[tuple[int, NDArray[np.uint8]]]:
    """Each with a number that its mirror image and negative share."""
    for step, negative in itertools.product((1, -1), (False, True)):
        numbers = itertools.count()
        for path in inputs.images_in(PHOTOS or inputs.SOURCES):
            grey = np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), np.uint8)
            for y, x in itertools.product(*(range(0, side - 31, TILE) for side in grey.shape)):
                tile = grey[y : y + TILE, x : x + TILE][:, ::step]
                yield next(numbers), ~tile if negative else tile.copy()


def describe(rows: int) -> tuple[Vectors, Vectors]:
    sift = cv2.SIFT.create(contrastThreshold=0, edgeThreshold=30, sigma=1.4)  # every keypoint
    base: list[Vectors] = []
    queries: list[Vectors] = []
    for number, tile in tiles():
        if (found := sift.detectAndCompute(tile, None)[1]) is not None:
            (base if number % QUERY_TILES else queries).append(np.asarray(found, np.float32))
        if queries and sum(map(len, base)) >= rows:
            rng = np.random.default_rng(0)
            return rng.permutation(np.vstack(base)), rng.permutation(np.vstack(queries))
    sys.exit(f"These photos give under {rows:,} descriptors; set PHOTOS, or a smaller SCALE.")


def sift(rows: int) -> tuple[Vectors, Vectors]:
    """At least `rows` to search among, and queries, both in no special order."""
    file = WORK / f"sift-{Path(PHOTOS or 'sources').name}-{rows}.npz"
    if not file.exists():
        print(f"Making {file}", file=sys.stderr)
        WORK.mkdir(parents=True, exist_ok=True)
        base, queries = describe(rows)
        np.savez(file, base=base.astype(np.uint8), queries=queries.astype(np.uint8))
    with np.load(file) as kept:
        return kept["base"].astype(np.float32), kept["queries"].astype(np.float32)
