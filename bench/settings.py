"""Where things are, and what `make bench PHOTOS=DIR SCALE=F` asked for."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
WORK = BUILD / "bench-data"
CORES = len(os.sched_getaffinity(0))

PHOTOS = Path(os.environ["PHOTOS"]).expanduser().resolve() if os.environ.get("PHOTOS") else None
SCALE = float(os.environ.get("SCALE") or 1)


def scaled(count: int) -> int:
    """A number of inputs or rounds under $SCALE, which is small for a quick trial."""
    return max(2, round(count * SCALE))
