"""Videos, tunes and spoken words, made from a seed and encoded by ffmpeg."""

import subprocess
import wave

import numpy as np
from scenes import scene
from scipy.signal import lfilter

RATE = 16000
FRAME = 160, 120
VOWELS = [(730, 1090, 2440), (270, 2290, 3010), (300, 870, 2240), (530, 1840, 2480)]
VOWELS += [(570, 840, 2410), (490, 1350, 1690)]


def ffmpeg(*args, data=b""):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, args)], input=data, check=True)


def film(path, frames, *options, fps=12):
    """Encodes PIL images of one size."""
    size = "{}x{}".format(*frames[0].size)
    raw = "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size, "-r", fps, "-i", "-"
    ffmpeg(*raw, "-pix_fmt", "yuv420p", *options, path, data=b"".join(f.tobytes() for f in frames))
    return path


def shots(seeds, seconds=2, fps=12):
    """The frames of a still scene for each seed."""
    return [still for seed in seeds for still in [scene(seed, FRAME)] * (seconds * fps)]


def record(path, samples):
    """Writes a WAV file."""
    with wave.open(str(path), "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        out.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path


def encode(path, samples, *options):
    ffmpeg("-f", "f64le", "-ar", RATE, "-i", "-", *options, path, data=samples.tobytes())
    return path


def tune(seed, seconds):
    """Held notes, with a register, timbre and pace for each seed."""
    rng = np.random.default_rng(seed)
    lowest, overtones = rng.uniform(100, 500), rng.random(8) ** 3
    time = np.arange(int(RATE * rng.uniform(0.4, 1))) / RATE
    notes = [
        sum(level * np.sin(2 * np.pi * pitch * (n + 1) * time) for n, level in enumerate(overtones))
        for pitch in lowest * 2 ** (np.array([0, 2, 4]) / 12)
    ]
    samples = np.concatenate([notes[n] for n in rng.integers(3, size=3 * seconds)])
    samples = samples[: seconds * RATE] / overtones.sum()
    return 0.5 * samples + rng.normal(0, 0.002, len(samples))


def say(word, pitch=120, pace=1, tract=1):
    """A word is a list of vowels by number. Each is a buzz through three resonances."""
    syllables = []
    for vowel in word:
        length = int(0.2 * RATE / pace)
        sound = np.diff(np.floor(np.arange(length + 1) * pitch / RATE))
        for formant in VOWELS[vowel]:
            turn = 2 * np.pi * formant * tract / RATE
            sound = lfilter([1], [1, -2 * 0.98 * np.cos(turn), 0.98**2], sound)
        syllables.append(0.3 * sound / abs(sound).max() * np.hanning(length) ** 0.5)
    return np.concatenate(syllables)
