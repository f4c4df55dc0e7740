"""Folders of videos and songs, kept under build/ for next time."""

import functools
import subprocess
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from bench import inputs

CLIP_SECONDS, SONG_SECONDS = 15, 210
SHOT_SECONDS, FRAME_RATE, WIDTH, HEIGHT = 5, 30, 1920, 1080
SAMPLE_RATE = 44100


def encode(arguments: str, path: Path, chunks: Iterable[bytes]) -> None:
    command: list[str | Path] = ["ffmpeg", "-v", "error", *arguments.split(), path]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        ffmpeg.stdin.writelines(chunks)
    if ffmpeg.returncode:
        raise subprocess.CalledProcessError(ffmpeg.returncode, command)


def pan(seed: int) -> Iterable[bytes]:
    frames = SHOT_SECONDS * FRAME_RATE
    photo = inputs.with_sensor_noise(
        inputs.scene(seed, (WIDTH + 3 * frames, HEIGHT + frames)), seed
    )
    return (photo.crop((3 * n, n, 3 * n + WIDTH, n + HEIGHT)).tobytes() for n in range(frames))


def write_clip(structure: str, n: int, stem: Path) -> None:
    shots = CLIP_SECONDS // SHOT_SECONDS
    source = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {FRAME_RATE} -i -"
    coding = f"-vf format=yuv420p,noise=c0s=4:c0f=t -preset veryfast -b:v 10M {structure}"
    frames = (frame for shot in range(shots) for frame in pan(n * shots + shot))
    encode(f"{source} {coding}", stem.with_suffix(".mp4"), frames)


def write_song(n: int, stem: Path) -> None:
    rng = np.random.default_rng(n)
    time = np.arange(SAMPLE_RATE // 2)[:, None] / SAMPLE_RATE

    def chord() -> bytes:
        pitches = 110 * 2 ** (rng.integers(48, size=6) / 12)
        notes = np.sin(2 * np.pi * pitches * time) * np.exp(-2 * time) @ rng.random((6, 2)) / 8
        return bytes((notes + rng.normal(0, 0.02, notes.shape) * np.exp(-9 * time)).tobytes())

    source = f"-f f64le -ar {SAMPLE_RATE} -ac 2 -i - -b:a 192k"
    encode(source, stem.with_suffix(".mp3"), (chord() for _ in range(2 * SONG_SECONDS)))


def phone_clips(count: int) -> Path:
    """H.264 in full HD at 10 Mbit/s, with a whole frame each second and no B-frames."""
    return inputs.folder_of("phone", count, functools.partial(write_clip, f"-g {FRAME_RATE} -bf 0"))


def edited_clips(count: int) -> Path:
    """The same with x264's defaults: B-frames, and whole frames only at cuts."""
    return inputs.folder_of("edited", count, functools.partial(write_clip, ""))


def songs(count: int) -> Path:
    """Stereo MP3, at 192 kbit/s."""
    return inputs.folder_of("songs", count, write_song)
