"""A first `likeness index` of videos and of songs, beside the libraries that do its first step.

Each library is timed as a script would use it, and again started once a core on a share of the
files. The target is half the time of the first.
"""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import recordings, report
from bench.programs import Index
from bench.settings import CORES, WORK, scaled
from bench.timing import Command, Contender, peak_memory, race


def compare(what: str, folder: Path, seconds: int, rival: str, module: str) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    index = Index("media")
    script: Command = [sys.executable, "-m", module]
    with tempfile.NamedTemporaryFile(dir=WORK) as listing:
        Path(listing.name).write_bytes(b"\0".join(map(os.fsencode, files)))
        shares = f"--max-procs={CORES}", f"--max-args={math.ceil(len(files) / CORES)}"
        xargs = "xargs", "--null", "--arg-file", listing.name, *shares
        contenders = [
            Contender("likeness index", index.command("index", folder), index.clear),
            Contender(rival, [*script, *files]),
            Contender("the same, once a core", [*xargs, *script]),
        ]
        results = race(contenders, rounds=scaled(3))
    played = len(files) * seconds
    report.comparison(
        f"Indexing {len(files)} {what} of {seconds} seconds",
        results,
        {
            "times real time": lambda result: f"{played / result.seconds:,.0f}",
            "peak memory": lambda result: f"{result.peak_bytes / 1e6:.0f} MB",
        },
    )


def compare_lengths(file: Path) -> None:
    index = Index("media")
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        peaks = []
        for times in 2, 2 * scaled(8):
            long = Path(scratch, f"{times}{file.suffix}")
            looped: Command = ["-stream_loop", str(times - 1), "-i", file, "-c", "copy", long]
            subprocess.run(["ffmpeg", "-v", "error", *looped], check=True)
            peak = peak_memory(Contender("", index.command("index", long), index.clear))
            peaks.append(f"{peak / 1e6:.0f} MB at {times} times its length")
    print(f"\nOne {file.suffix} file peaks at {' and '.join(peaks)}.")


def run() -> None:
    video = recordings.CLIP_SECONDS, "PySceneDetect", "bench.cuts"
    compare("phone clips in full HD", recordings.phone_clips(scaled(2)), *video)
    compare("edited clips in full HD", recordings.edited_clips(scaled(2)), *video)
    songs = recordings.songs(scaled(12))
    compare("MP3 songs", songs, recordings.SONG_SECONDS, "librosa: load and MFCC", "bench.mfcc")
    compare_lengths(next(recordings.phone_clips(scaled(2)).rglob("*.mp4")))
    compare_lengths(next(songs.rglob("*.mp3")))
