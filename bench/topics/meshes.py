"""Indexing 3D models of 100,000 triangles on one thread, loading and all."""

from pathlib import Path

import numpy as np

from bench import report
from bench.programs import Index
from bench.settings import WORK, scaled
from bench.timing import Contender, race

AROUND, ACROSS = 500, 100  # quadrilaterals


def write_bumpy_ring(path: Path, seed: int) -> None:
    u, v = np.meshgrid(np.linspace(0, 2 * np.pi, AROUND + 1), np.linspace(0, 2 * np.pi, ACROSS + 1))
    tube = 1 + 0.3 * np.sin((seed + 2) * u) * np.cos(3 * v)
    reach = 3 + tube * np.cos(v)
    grid = np.stack([reach * np.cos(u), reach * np.sin(u), tube * np.sin(v)], axis=-1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    facets = np.zeros(2 * AROUND * ACROSS, "3<f4, (3,3)<f4, <u2")
    facets["f1"] = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    path.write_bytes(bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())


def run() -> None:
    count = scaled(40)
    folder = WORK / f"meshes-{count}"
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(count):
        write_bumpy_ring(folder / f"{seed}.stl", seed)
    index = Index("meshes")
    command = index.command("index", folder, "--threads", "1")
    report.comparison(
        f"Indexing {count} STL files of {2 * AROUND * ACROSS:,} triangles",
        race([Contender("likeness index", command, index.clear)], rounds=scaled(3)),
        {"a model": lambda result: report.duration(result.seconds / count)},
    )
