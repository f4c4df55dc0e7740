"""Runs the program from outside, on a temporary index, and makes photos for it to read.

The program is $LIKENESS, or build/likeness. Tests take the fixtures at the end and may
import the rest: `from conftest import Likeness, make_photo, make_photos, names`.
"""

import base64
import contextlib
import fcntl
import json
import os
import pty
import random
import shlex
import sqlite3
import struct
import subprocess
import termios
import tty
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("LIKENESS", ROOT / "build/likeness")).resolve()
TIMEOUT = 120
PAGE = 8192
LEAKS = f"suppressions={ROOT}/tests/cli/leaks.supp:print_suppressions=0"
TERMINAL_SIGNS = {"COLORTERM", "LC_TERMINAL", "NO_COLOR", "TERM_PROGRAM", "TMUX", "ZELLIJ"}


def pytest_addoption(parser):
    parser.addoption("--every", type=int, default=1, help="run one test in so many")


def pytest_collection_modifyitems(config, items):
    items[:] = items[:: config.getoption("--every", 1)]


class Likeness:
    """The program, pointed at one index folder. Arguments may be strings, paths or numbers."""

    def __init__(self, directory):
        self.directory = Path(directory)
        self.env = {**os.environ, "LIKENESS_INDEX": str(directory), "LSAN_OPTIONS": LEAKS}

    def start(self, *args, **options):
        """A running process; `options` go to subprocess.Popen."""
        pipe = subprocess.PIPE
        defaults = {"env": self.env, "stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": pipe}
        return subprocess.Popen([PROGRAM, *map(str, args)], **(defaults | options))

    def run(self, *args, status=0, stdin="", **options):
        """Runs to the end and asserts the exit status, unless that is None.

        Text goes in and comes out as file names do, so that any bytes survive.
        """
        with self.start(*args, stdin=subprocess.PIPE, **options) as process:
            try:
                output = process.communicate(os.fsencode(stdin), TIMEOUT)
            finally:
                process.kill()
        stdout, stderr = (os.fsdecode(stream or b"") for stream in output)
        assert status in (None, process.returncode), f"exit {process.returncode}: {stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def on_terminal(self, *args, columns=80, rows=24, **variables):
        """All that a successful run sends to a terminal that sets these environment variables."""
        env = {name: value for name, value in self.env.items() if name not in TERMINAL_SIGNS}
        env |= {"TERM": "xterm", **variables}
        ours, theirs = pty.openpty()
        tty.setraw(theirs)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        sent = b""
        with self.start(*args, env=env, stdout=theirs, stderr=theirs) as process:
            os.close(theirs)
            with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
                while chunk := screen.read(1 << 16):
                    sent += chunk
        assert process.returncode == 0, sent
        return sent.decode()

    def sql(self, statement, *values, database="catalog.db"):
        """The rows that a statement gives, run on the catalogue behind the program's back."""
        if not statement.startswith("SELECT"):
            unseal(self.directory / database)
        with contextlib.closing(sqlite3.connect(self.directory / database)) as db, db:
            return db.execute(statement, values).fetchall()

    def json(self, command, *args, **options):
        """The objects that the command prints, one a line."""
        stdout = self.run(command, "--json", *args, **options).stdout
        return [json.loads(line.encode()) for line in stdout.split("\n")[:-1]]

    def index(self, *args, **options):
        """The report of an `index` run."""
        return self.json("index", *args, **options)[-1]

    def info(self):
        return self.json("info")[0]

    def search(self, *args, **options):
        """The results of one query."""
        (answer,) = self.json("search", *args, **options)
        return answer["results"]

    def search_many(self, queries, *args):
        """The whole answer to each of `queries`."""
        listing = "".join(f"{path}\n" for path in queries)
        return self.json("search", "--queries", "-", *args, stdin=listing)

    def find(self, *args, **options):
        """The base names of the results of one query."""
        return names(self.search(*args, **options))


def unseal(database):
    """Zeroes the checksum of each page, so that a change to it is not taken for damage."""
    with open(database, "r+b") as file:
        for end in range(PAGE, database.stat().st_size + 1, PAGE):
            os.pwrite(file.fileno(), bytes(8), end - 8)


def path_of(entry):
    """The exact path of a JSON object that has a "name"."""
    if "name_base64" in entry:
        return Path(os.fsdecode(base64.b64decode(entry["name_base64"])))
    return Path(entry["name"])


def names(entries):
    return [path_of(entry).name for entry in entries]


def changes(report):
    """The counts in an `index` report that are not zero."""
    keys = "added", "updated", "moved", "missing", "decoded"
    return {key: report[key] for key in keys if report[key]}


def make_photo(seed, size=(160, 120)):
    """Coloured shapes on a gradient. One seed gives one scene, at any size."""
    rng = random.Random(seed)

    def colour():
        return tuple(rng.randrange(256) for _ in range(3))

    def point():
        return rng.random() * size[0], rng.random() * size[1]

    corners = Image.new("RGB", (2, 2))
    corners.putdata([colour() for _ in range(4)])
    photo = corners.resize(size, Image.Resampling.BILINEAR)
    draw = ImageDraw.Draw(photo)
    for _ in range(rng.randint(3, 6)):
        (x, y), radius = point(), rng.uniform(0.05, 0.25)
        dx, dy = radius * size[0], radius * size[1]
        draw.ellipse((x - dx, y - dy, x + dx, y + dy), fill=colour())
        draw.polygon([point() for _ in range(3)], fill=colour())
    return photo


def make_photos(folder, count, first_seed=0, size=(160, 120)):
    """Writes 000.jpg, 001.jpg, ..., each named after its seed, and returns their paths."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for seed in range(first_seed, first_seed + count):
        paths.append(folder / f"{seed:03}.jpg")
        make_photo(seed, size).save(paths[-1], quality=90)
    return paths


def slow_decoder(path, commands):
    """Variables under which shell commands run before any file other than a JPEG is decoded."""
    decoder = shlex.quote(str(PROGRAM.with_name("likeness-decoder")))
    path.write_text(f'#!/bin/sh\n{commands}\nexec {decoder} "$@"\n')
    path.chmod(0o700)
    return {"LIKENESS_DECODER": str(path)}


@pytest.fixture
def likeness(tmp_path):
    """The program, on an index that does not exist yet."""
    return Likeness(tmp_path / "index")


@pytest.fixture
def photos(tmp_path):
    """A folder of twelve photos, 000.jpg to 011.jpg."""
    make_photos(tmp_path / "photos", 12)
    return tmp_path / "photos"


@pytest.fixture
def indexed(likeness, photos):
    """The program, on an index of `photos`."""
    likeness.index(photos)
    return likeness


@pytest.fixture
def stranger(tmp_path):
    """A photo that is in no indexed folder."""
    make_photo(999).save(tmp_path / "stranger.jpg")
    return tmp_path / "stranger.jpg"


@pytest.fixture
def on_drive(likeness):
    """Runs a shell script while a drive of `size` is mounted on `folder`, for that script alone."""
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("this system lets no user mount a file system")

    def run(folder, script, *args, size="16m"):
        folder.mkdir()
        mounted = f'mount -t tmpfs -o size={size} drive "$0" && {{ {script}; }}'
        command = [*private, "sh", "-c", mounted, folder, *args]
        return subprocess.run(command, env=likeness.env, capture_output=True, text=True, check=True)

    return run
