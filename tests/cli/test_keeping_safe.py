"""The index outlives kills, full disks, rival runs, damage and other versions."""

import contextlib
import os
import random
import resource
import shlex
import shutil
import signal
import sqlite3
import time

import pytest
from conftest import (
    PAGE,
    PROGRAM,
    TIMEOUT,
    Likeness,
    changes,
    make_photo,
    make_photos,
    slow_decoder,
)

CROWD = 300
QUICKLY = "--method", "moments"


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """More files than one commit takes, with a PNG near the end at which a run can be held."""
    folder = tmp_path_factory.mktemp("crowd")
    make_photos(folder, CROWD - 1, size=(64, 48))
    make_photo(CROWD).save(folder / "280.png")
    return folder


@pytest.fixture
def indexed(likeness, photos):
    likeness.index(photos, *QUICKLY)
    return likeness


def ranking(likeness, crowd):
    return likeness.search(crowd / "000.jpg", "-k", 2 * CROWD, "--in", crowd)


@pytest.fixture(scope="module")
def assert_recovers(tmp_path_factory, crowd):
    """Asserts that an index is sound, and that one more run leaves it as a clean run would."""
    clean = Likeness(tmp_path_factory.mktemp("clean"))
    clean.index(crowd, *QUICKLY)

    def check(likeness):
        likeness.run("check")
        assert likeness.index(crowd, *QUICKLY)["skipped"] == []
        assert ranking(likeness, crowd) == ranking(clean, crowd)
        likeness.run("check")

    return check


@contextlib.contextmanager
def held_run(likeness, crowd):
    """An `index` run that stands still at the PNG until the block ends, and is then waited for."""
    hold = likeness.directory.with_name("hold")
    name = shlex.quote(str(hold))
    wait = f"touch {name}; while [ -e {name} ]; do sleep 0.01; done"
    env = likeness.env | slow_decoder(hold.with_name("decoder"), wait)
    with likeness.start("index", crowd, *QUICKLY, "--threads", 1, env=env) as run:
        while not hold.exists():
            assert run.poll() is None
            time.sleep(0.01)
        try:
            yield run
        finally:
            hold.unlink()
        run.complaint = run.communicate(timeout=TIMEOUT)[1].decode()


def test_killed_at_any_moment(likeness, crowd, assert_recovers):
    for delay in 0, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1:
        with likeness.start("index", crowd, *QUICKLY) as run:
            time.sleep(delay)
            run.kill()
        verdict = likeness.run("check", status=None)
        assert verdict.returncode == 0 or "there is no index" in verdict.stderr
    likeness.index(crowd / "000.jpg", *QUICKLY)
    assert_recovers(likeness)


def test_a_kill_keeps_what_was_committed(likeness, crowd, assert_recovers):
    with held_run(likeness, crowd) as run:
        run.kill()
    assert 0 < likeness.info()["files"] < CROWD
    assert_recovers(likeness)


def test_killed_while_the_catalogue_is_being_made(likeness, photos, tmp_path):
    (tmp_path / "making").mkdir()
    with contextlib.closing(sqlite3.connect(tmp_path / "making/catalog.db")) as db:
        db.executescript("PRAGMA synchronous = OFF; VACUUM; BEGIN; CREATE TABLE unfinished(x)")
        shutil.copytree(tmp_path / "making", likeness.directory)
    assert "there is no index" in likeness.run("info", status=1).stderr
    assert likeness.index(photos, *QUICKLY)["added"] == 12


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["INT", "TERM"])
def test_an_interrupted_run_says_so_and_dies_of_the_signal(
    likeness, crowd, assert_recovers, number
):
    with held_run(likeness, crowd) as run:
        run.send_signal(number)
    assert "interrupted" in run.complaint
    assert run.returncode == -number
    assert 280 < likeness.info()["files"] < CROWD
    # Half a folder must not pass for all of it.
    assert "not finished" in likeness.run("search", "--text", "zebra").stderr
    assert len(ranking(likeness, crowd)) == CROWD - 1
    assert_recovers(likeness)


def test_a_full_disk(likeness, photos, crowd, tmp_path, on_drive, assert_recovers):
    script = '"$1" index -m moments "$2" && ! "$1" index "$3" && cp -a "$LIKENESS_INDEX" "$4"'
    larger = tmp_path / "larger"
    result = on_drive(likeness.directory, script, PROGRAM, photos, crowd, larger, size="1m")
    assert "full" in result.stderr or "No space" in result.stderr
    assert Likeness(larger).info()["files"] >= 12
    assert_recovers(Likeness(larger))


def test_a_limit_on_file_size(indexed, crowd, assert_recovers):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 19, 1 << 19))

    assert "catalog.db" in indexed.run("index", crowd, status=1, preexec_fn=limit).stderr
    assert_recovers(indexed)


def test_a_second_run_is_told_who_holds_the_index(indexed, photos, crowd, stranger):
    before = indexed.search(stranger)
    with held_run(indexed, crowd) as run:
        for words in ["index", photos], ["remove", photos]:
            assert f"process {run.pid}" in indexed.run(*words, status=1).stderr
        assert indexed.search(stranger, "--in", photos) == before
        assert "so far" in indexed.run("search", stranger, "--in", crowd).stderr
    assert indexed.info()["files"] == 12 + CROWD


def test_searches_during_a_run_are_right(indexed, crowd, stranger):
    words = stranger, "-k", 2 * CROWD
    answers = [indexed.search(*words)]
    with indexed.start("index", crowd, "--threads", 1) as run:
        while run.poll() is None:
            answers.append(indexed.search(*words))
    final = indexed.search(*words)
    assert len(final) == 12 + CROWD
    for hits in answers:
        seen = {hit["name"] for hit in hits}
        assert hits == [hit for hit in final if hit["name"] in seen]
    assert sorted(answers, key=len) == answers


def test_a_changed_method_is_recomputed_and_never_compared(indexed, stranger):
    before = indexed.search(stranger, "--method", "moments")
    ((table,),) = indexed.sql("UPDATE method SET version = 0 WHERE name = 'moments' RETURNING id")
    indexed.sql(f"UPDATE descriptor_{table} SET data = zeroblob(length(data))")
    refusal = indexed.run("search", stranger, "--method", "moments", status=1)
    assert "likeness index" in refusal.stderr
    assert "out of date" in indexed.run("info").stdout
    indexed.index()
    assert indexed.search(stranger, "--method", "moments") == before


def test_methods_are_remembered_and_can_be_added(likeness, photos, stranger):
    likeness.index(photos, "--method", "moments")
    make_photos(photos, 1, first_seed=20)
    likeness.index()
    assert [(m["name"], m["items"]) for m in likeness.info()["methods"]] == [("moments", 13)]
    assert likeness.json("search", stranger)[0]["method"] == "moments"
    assert "likeness index" in likeness.run("search", stranger, "-m", "edges", status=1).stderr

    likeness.index("--method", "edges")
    fresh = Likeness(photos.with_name("fresh"))
    fresh.index(photos)
    assert likeness.search(stranger, "-m", "edges") == fresh.search(stranger, "-m", "edges")
    assert changes(likeness.index()) == {}


def make_newer(likeness):
    likeness.sql("PRAGMA user_version = 1000")


def overwrite(likeness):
    (likeness.directory / "catalog.db").write_bytes(random.Random(1).randbytes(50_000))


def cut_short(likeness):
    os.truncate(likeness.directory / "catalog.db", 20_000)


def make_foreign(likeness):
    likeness.sql("PRAGMA application_id = 7")


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (make_newer, "upgrade"),
        (overwrite, "damaged"),
        (cut_short, "damaged"),
        (make_foreign, "not a"),
    ],
)
def test_a_newer_or_damaged_index_is_left_alone(indexed, photos, stranger, spoil, word):
    spoil(indexed)
    before = (indexed.directory / "catalog.db").read_bytes()
    for words in ["index", photos], ["search", stranger], ["remove", photos], ["info"], ["check"]:
        assert word in indexed.run(*words, status=1).stderr
    assert (indexed.directory / "catalog.db").read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM preview WHERE item = 1",
        "DELETE FROM item WHERE id = 1",
        "DELETE FROM descriptor_1 WHERE item = 1",
        "UPDATE descriptor_1 SET data = x'00' WHERE item = 1",
        "UPDATE item SET names = 5",
    ],
)
def test_check_finds_damage_inside(indexed, damage):
    indexed.sql(damage)
    assert indexed.json("check", status=1) == [{"sound": False}]


@pytest.mark.parametrize(
    "query",
    ["SELECT data FROM descriptor_1", "SELECT jpeg FROM preview", "SELECT name FROM tag"],
)
def test_check_finds_one_wrong_bit_in_a_value(indexed, photos, query):
    indexed.run("tag", "add", "kept", photos / "003.jpg")
    value = indexed.sql(query)[0][0]
    catalogue = indexed.directory / "catalog.db"
    data = bytearray(catalogue.read_bytes())
    data[data.index(os.fsencode(value)[-20:]) + 8] ^= 1
    catalogue.write_bytes(data)
    assert indexed.json("check", status=1) == [{"sound": False}]


@pytest.mark.parametrize(
    "spoil", [overwrite, lambda it: os.truncate(it.directory / "catalog.db", 0)]
)
def test_tags_outlast_the_catalogue(indexed, photos, spoil):
    indexed.run("tag", "add", "kept", "--user", "ana", *photos.glob("00[123].jpg"))
    indexed.run("tag", "remove", "kept", photos / "002.jpg")
    (photos / "001.jpg").rename(photos / "moved.jpg")
    spoil(indexed)
    assert "tags.db" in indexed.run("check", status=1).stderr
    (indexed.directory / "catalog.db").unlink()
    indexed.index(photos, *QUICKLY)
    indexed.run("tag", "add", "later", "--user", "ben", photos / "003.jpg")
    indexed.run("tag", "import", indexed.directory / "tags.db")
    tags = [(tag["name"], tag["tag"], tag["user"]) for tag in indexed.json("tag", "export")]
    assert tags == [
        (f"{photos}/003.jpg", "kept", "ana"),
        (f"{photos}/003.jpg", "later", "ben"),
        (f"{photos}/moved.jpg", "kept", "ana"),
    ]


def test_a_lost_end_is_not_taken_for_zeros(likeness, photos):
    likeness.index(photos, *QUICKLY)
    likeness.run("import", "/dev/stdin", "--as", "wide", stdin="a" + " 1" * 9000)
    catalogue = likeness.directory / "catalog.db"
    data = catalogue.read_bytes()
    end = (data.rindex(b"\0\0\x80?" * 9) // PAGE + 1) * PAGE
    catalogue.write_bytes(data[: end - 4096] + bytes(4096) + data[end:])
    assert likeness.json("check", status=1) == [{"sound": False}]


def test_another_program_may_replay_the_log(indexed, photos, crowd, assert_recovers):
    with held_run(indexed, crowd) as run:
        run.kill()
    assert indexed.sql("SELECT count(*) > 12 FROM item") == [(1,)]
    assert not (indexed.directory / "catalog.db-wal").exists()
    assert_recovers(indexed)


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + bytes(len(data) - 99)],
    ids=["emptied", "torn", "zeroed"],
)
def test_a_bad_cache_is_never_believed(indexed, stranger, spoil):
    before = indexed.search(stranger, "-k", 3)
    files = list((indexed.directory / "cache").iterdir())
    assert files
    for file in files:
        file.write_bytes(spoil(file.read_bytes()))
    assert indexed.search(stranger, "-k", 3) == before


def test_a_search_needs_no_cache_and_leaves_the_catalogue_alone(indexed, stranger):
    before = indexed.search(stranger)
    catalogue = (indexed.directory / "catalog.db").read_bytes()
    shutil.rmtree(indexed.directory / "cache")
    (indexed.directory / "cache").write_text("in the way")
    assert indexed.search(stranger) == before
    assert (indexed.directory / "catalog.db").read_bytes() == catalogue
