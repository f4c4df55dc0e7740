"""Indexing with DINOv2 and searching with CLIP, beside ONNX Runtime and PyTorch.

The first run installs those, some gigabytes, and downloads DINOv2. The CLIP is a ViT-B/32 with
random weights, which take as long as trained ones.
"""

import os
import subprocess
from pathlib import Path

from bench import inputs, report
from bench.programs import Index, python_with
from bench.settings import PHOTOS, WORK, scaled
from bench.timing import Command, Contender, Result, race, wall_time

MODELS = WORK / "models"
RUNTIMES = {"fp32": "ONNX Runtime fp32", "int8": "ONNX Runtime int8", "pytorch": "PyTorch fp32"}
WORDS = "a dog on a beach"


def compare_indexing(peer: Command, folder: Path) -> None:
    index, count = Index("dinov2"), len(inputs.images_in(folder))
    command = index.command("index", folder, "--model", "dinov2", "--method", "dinov2")
    ours = Contender("likeness index, all of it", command, index.clear)
    times: dict[str, list[float]] = {name: [] for name in [ours.name, *RUNTIMES.values()]}
    for _ in range(scaled(3)):
        times[ours.name].append(wall_time(ours))
        for runtime, name in RUNTIMES.items():
            seconds = subprocess.check_output([*peer, "embed", MODELS, runtime, str(count)])
            times[name].append(float(seconds))
    report.comparison(
        f"DINOv2 on {count:,} photos; the others do inference alone",
        [Result(name, turns, 0) for name, turns in times.items()],
        {"photos a second": lambda result: f"{count / result.seconds:,.0f}"},
    )
    print("\nThe target is 2x for ONNX Runtime fp32; the aim is 3.5x, and over 1x for its int8.")


def compare_searching(peer: Command, folder: Path) -> None:
    index, files = Index("clip"), inputs.images_in(folder)
    index.run("index", folder, "--model", MODELS / "clip", "--method", "clip")
    index.run("export", "--method", "clip", "--output", MODELS / "clip.npy")
    stranger = inputs.images_in(inputs.distinct_photos(2))[0]
    contenders = [
        Contender("likeness search --text", index.command("search", "--text", WORDS)),
        Contender("Python and ONNX Runtime", [*peer, "search", MODELS, "onnx", WORDS]),
        Contender("Python and PyTorch", [*peer, "search", MODELS, "pytorch", WORDS]),
        Contender("likeness search, an indexed photo", index.command("search", files[0])),
        Contender("likeness search, a new photo", index.command("search", stranger)),
    ]
    report.comparison(
        f"A whole search of {len(files):,} photos with CLIP",
        race(contenders, scaled(5)),
        {"peak memory": lambda result: f"{result.peak_bytes / 1e6:.0f} MB"},
    )
    print("\nThe target for --text is under 150 ms and 300 MB.")


def run() -> None:
    python = python_with("onnxruntime", "onnx", "torch", "transformers")
    if not python:
        return
    os.environ.update(TRANSFORMERS_VERBOSITY="error", HF_HUB_DISABLE_PROGRESS_BARS="1")
    peer: Command = [python, "-W", "ignore", "-m", "bench.runtimes"]
    if not (MODELS / "text.onnx").exists():
        MODELS.mkdir(parents=True, exist_ok=True)
        subprocess.run([*peer, "prepare", MODELS], check=True)
    folder = PHOTOS or inputs.small_jpegs(scaled(300))
    compare_indexing(peer, folder)
    compare_searching(peer, folder)
