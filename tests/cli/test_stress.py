"""Kills, full disks and damage, at random. Each ends in a sound index or a clear message.

$ROUNDS is the number of each, and $SEED picks them. `make stress` gives the full dose.
"""

import contextlib
import os
import random
import shlex
import shutil
import subprocess
import time

import numpy as np
import pytest
from conftest import PROGRAM, Likeness, make_photo, make_photos

SEED = int(os.environ.get("SEED") or 1)
WORKS = ["index", "import", "tag add", "tag import", "merge"]
ROUNDS = int(os.environ.get("ROUNDS") or 0)
# The full dose has work enough for several commits, and vectors enough for slabs.
CROWD, ROWS = (300, 20_000) if ROUNDS else (40, 2000)
METHODS = "--method", "moments,keypoints"

for_each_work = pytest.mark.parametrize("turn", range(ROUNDS or len(WORKS)))
repeatedly = pytest.mark.parametrize("turn", range(ROUNDS or 2))


class World:
    """An index with some of everything, work to do on it, and what that gives if left in peace."""

    def __init__(self, folder):
        self.folder = folder
        self.album = make_photos(folder / "album", 10)
        make_photo(0).save(folder / "album/copy.png")
        make_photo(1).save(folder / "album/twin.png")
        rng = np.random.default_rng(SEED)
        for name, rows in ("old", ROWS), ("new", ROWS), ("query", 2):
            np.save(folder / f"{name}.npy", rng.normal(size=(rows, 16)).astype("f4"))
        crowd = make_photos(folder / "crowd", CROWD, first_seed=100, size=(64, 48))
        rows = (f"{self.album[n % 10]},word {n // 10},user {n % 7}\n" for n in range(5 * CROWD))
        (folder / "tags.csv").write_text("".join(rows))

        other = Likeness(folder / "other")
        other.index(folder / "crowd", *METHODS)
        other.run("tag", "add", "crowded", *crowd[::2])
        self.base = Likeness(folder / "base")
        self.base.index(folder / "album", *METHODS)
        self.base.run("import", folder / "old.npy")
        self.base.run("tag", "add", "kept", *self.album[:5])
        self.base.run("dupes", "--dismiss", self.album[0], folder / "album/copy.png")

        self.works = {
            "index": ["index", folder / "crowd", *METHODS],
            "import": ["import", folder / "new.npy", "--as", "old"],
            "tag add": ["tag", "add", "fresh", *self.album],
            "tag import": ["tag", "import", folder / "tags.csv"],
            "merge": ["merge", other.directory],
        }
        by_vector = ["search", "-m", "old", "--vectors", folder / "query.npy"]
        self.questions = [
            ["tag", "export"],
            ["dupes", folder / "album"],
            ["search", self.album[3]],
            ["search", self.album[3], "-m", "moments", "-k", 9, "--rerank", "geometry"],
            ["search", "--text", "kept"],
            *([*by_vector, "--via", route] for route in ("auto", "fast")),
            ["search", self.album[3], "-m", "moments", "--via", "cluster"],
        ]
        self.before = self.answers(self.base)
        self.seconds, self.after, self.growth = {}, {}, {}
        for name, words in self.works.items():
            likeness = self.copy(folder / name)
            start = time.monotonic()
            likeness.run(*words)
            self.seconds[name] = time.monotonic() - start
            self.growth[name] = max(0, size_of(likeness) - size_of(self.base))
            self.after[name] = self.answers(likeness, exact=True)

    def copy(self, directory):
        shutil.copytree(self.base.directory, directory)
        return Likeness(directory)

    def answers(self, likeness, exact=False):
        """Clusters depend on the order that items came in, so their answer is not exact."""
        questions = self.questions[:-1] if exact else self.questions
        return [likeness.run(*words).stdout for words in questions]

    def assert_recovers(self, likeness, work):
        """No tag is lost, the work's own are all there or none, and it can be done again."""
        likeness.run("check")
        tags = likeness.run("tag", "export").stdout
        assert set(self.before[0].split("\n")) <= set(tags.split("\n"))
        assert work == "merge" or tags in (self.before[0], self.after[work][0])
        likeness.run(*self.works[work])
        assert self.answers(likeness, exact=True) == self.after[work]
        likeness.run("check")
        assert copied_tags(likeness) == likeness.sql("SELECT count(*) FROM tag")


def size_of(likeness):
    return sum(path.stat().st_size for path in likeness.directory.rglob("*"))


def copied_tags(likeness):
    return likeness.sql("SELECT count(*) FROM tag", database="tags.db")


def assert_clear(message, *words):
    assert message.count("\n") == 1 and any(word in message for word in words), message


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("world"))


@pytest.fixture
def rng(request):
    return random.Random(f"{SEED} {request.node.name}")


@pytest.fixture
def victim(world, tmp_path):
    yield world.copy(tmp_path / "victim")
    shutil.rmtree(tmp_path / "victim")


def kill_within(seconds, likeness, words):
    """Kills at once if the time is up, and says whether the run had ended well by then."""
    with likeness.start(*words) as run:
        with contextlib.suppress(subprocess.TimeoutExpired):
            run.wait(seconds)
        run.kill()
    assert run.returncode in (0, -9)
    return run.returncode == 0


@for_each_work
def test_a_kill(world, victim, turn, rng, record_property):
    """The second kill may fall on the recovery from the first."""
    work = WORKS[turn % len(WORKS)]
    ended = [
        kill_within(rng.uniform(0, world.seconds[work]), victim, world.works[work])
        for _ in range(2)
    ]
    record_property("kills", ended.count(False))
    if any(ended):
        assert victim.run("tag", "export").stdout == world.after[work][0]
    kill_within(rng.uniform(0, 0.05), victim, rng.choice(world.questions))
    world.assert_recovers(victim, work)


@for_each_work
def test_a_full_disk(world, turn, rng, tmp_path, on_drive):
    work = WORKS[turn % len(WORKS)]
    room = int(rng.random() ** 2 * (2 * world.growth[work] + 200_000))
    words = shlex.join(map(str, world.works[work]))
    script = f"""cp -a "$2"/. "$0"; head -c {room} /dev/zero >"$0/room"
        cat /dev/zero >"$0/full" 2>/dev/null; rm "$0/room"
        "$1" {words} -q; echo $?; rm "$0/full"; cp -a "$0" "$3" """
    size = size_of(world.base) + room + (1 << 20)
    moved = Likeness(tmp_path / "moved")
    places = PROGRAM, world.base.directory, moved.directory
    result = on_drive(tmp_path / "index", script, *places, size=size)
    if result.stdout == "0\n":
        assert moved.run("tag", "export").stdout == world.after[work][0]
    else:
        assert result.stdout == "1\n"
        assert_clear(result.stderr, "is full", "No space")
    world.assert_recovers(moved, work)
    shutil.rmtree(moved.directory)


def spoil(file, rng):
    """Flips a bit, most often near one that is set, wipes sectors, or cuts the file short."""
    data = bytearray(file.read_bytes())
    how = rng.random()
    if how < 0.2:
        start, size = rng.randrange(0, len(data), 4096), rng.choice([4096, 8192])
        data[start : start + size] = bytes(min(size, len(data) - start))
    elif how < 0.4:
        del data[rng.choice([rng.randrange(len(data)), -rng.randint(1, 9000)]) :]
    else:
        places = rng.choices(range(rng.choice([200, 600_000, len(data), len(data)])), k=20)
        places = [at % len(data) for at in places]
        data[next((at for at in places if data[at]), places[0])] ^= 1 << rng.randrange(8)
    file.write_bytes(data)


@repeatedly
def test_a_damaged_cache_is_never_believed(world, victim, turn, rng):
    for file in sorted((victim.directory / "cache").iterdir()):
        spoil(file, rng)
    assert world.answers(victim) == world.before
    victim.run("check")


@repeatedly
def test_a_damaged_catalogue_is_never_believed_and_loses_no_tag(world, victim, turn, rng):
    spoil(victim.directory / "catalog.db", rng)
    if turn % 2:
        shutil.rmtree(victim.directory / "cache")
    verdict = victim.run("check", status=None)
    for words, answer in zip(world.questions, world.before, strict=True):
        result = victim.run(*words, "-q", status=None if verdict.returncode else 0)
        if result.returncode:
            assert result.returncode == 1
            assert_clear(result.stderr, "tag import", "upgrade")
        else:
            assert result.stdout == answer
    if verdict.returncode:
        assert_clear(verdict.stderr, "tag import", "upgrade")
        (victim.directory / "catalog.db").unlink()
        victim.index(world.folder / "album", *METHODS)
        victim.run("tag", "import", victim.directory / "tags.db")
        assert [victim.run(*words).stdout for words in world.questions[:2]] == world.before[:2]


@repeatedly
def test_a_damaged_copy_of_the_tags_is_made_again(world, victim, turn, rng):
    spoil(victim.directory / "tags.db", rng)
    verdict = victim.run("check", status=None)
    if verdict.returncode:
        assert_clear(verdict.stderr, "tags.db is damaged")
        (victim.directory / "tags.db").unlink()
    victim.index()
    assert copied_tags(victim) == [(5,)]
