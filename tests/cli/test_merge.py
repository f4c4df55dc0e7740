"""index --shard, and merge: the parts, joined, must answer as one run does."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from conftest import Likeness, changes, make_photo, make_photos, path_of
from labelled import exiftool, make_crowd, put, refresh, xmp
from tiny_models import write_model

METHODS = "--method", "look,moments,keypoints"


def shards_of(folder, home, count, *args):
    shards = [Likeness(home / f"shard{n + 1}") for n in range(count)]
    for n, shard in enumerate(shards):
        shard.index(folder, "--shard", f"{n + 1}/{count}", *(args or ("--method", "moments")))
    return shards


def merge(target, *sources, args=()):
    (report,) = target.json("merge", *(source.directory for source in sources), *args)
    target.run("check")
    return report


def refusal(target, *sources):
    return target.run("merge", *(source.directory for source in sources), status=1).stderr


def paths(likeness):
    return sorted(path for (path,) in likeness.sql("SELECT path FROM shown"))


def copy_of(likeness, directory):
    return Likeness(shutil.copytree(likeness.directory, directory))


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    """Photos with copies, links, labels, every kind of sidecar, a page and a video."""
    folder = tmp_path_factory.mktemp("merge") / "album"
    photos = make_photos(folder / "zoo", 12, size=(320, 240))
    for n, photo in enumerate(photos):
        dotted = put(folder, f"trip/img.{n}.png")
        dotted.with_suffix(".txt").write_text("heron " * (n + 1) + "by the lake")
        photo.with_suffix(".jpg.xmp" if n % 2 else ".xmp").write_text(xmp("otter", f"pool{n % 3}"))
    exiftool([photos[11], "-XMP:Title=lake", "-XMP:Rating=4"])
    for n in range(4):
        shutil.copy2(photos[n], folder / f"copy{n}.jpg")
        os.link(photos[4 + n], folder / f"link{n}.jpg")
        make_photo(n, (320, 240)).save(folder / f"again{n}.jpg", quality=60)
    slides = ["-framerate", "0.5", "-i", folder / "zoo/%03d.jpg", "-t", "6", "-r", "2"]
    subprocess.run(["ffmpeg", "-v", "error", *slides, folder / "film.mp4"], check=True)
    (folder / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    (folder / "page.html").write_text("".join(f"<img src=zoo/{p.name} alt=stork>" for p in photos))
    return folder


@pytest.fixture(scope="module")
def shards(album):
    return shards_of(album, album.parent, 3, *METHODS)


@pytest.fixture(scope="module")
def single(album):
    likeness = Likeness(album.with_name("single"))
    likeness.index(album, *METHODS)
    return likeness


def groups(likeness):
    """Less the numbers of items, which no two runs share."""
    found = likeness.json("dupes")
    return [group | {"files": [file | {"item": 0} for file in group["files"]]} for group in found]


def answers(likeness, album):
    examples = sorted(album.glob("zoo/*.jpg"))
    searches = [
        ["--text", "heron lake otter stork pool1"],
        ["--text", "lake", examples[0], "--method", "look+moments"],
        ["--category", "pool2"],
        ["--rating", 4],
    ]
    info = likeness.info()
    return [
        [answer["results"] for answer in likeness.search_many(examples, "-k", 99)],
        *(likeness.search(*search, "-k", 99) for search in searches),
        groups(likeness),
        likeness.json("info", "--categories"),
        [info[key] for key in ("items", "files", "skipped", "folders", "methods")],
    ]


@pytest.fixture(scope="module")
def expected(single, album):
    found = answers(single, album)
    assert all(found)
    return found


def test_each_photo_is_in_one_shard_wherever_the_folder_is(shards, single, album, tmp_path):
    assert sorted(path for shard in shards for path in paths(shard)) == paths(single)
    assert all(len(paths(shard)) > 5 for shard in shards)
    elsewhere = shards_of(shutil.copytree(album, tmp_path / "mounted/here"), tmp_path, 3, *METHODS)
    assert [paths(shard) for shard in elsewhere] == [paths(shard) for shard in shards]
    failure = refusal(Likeness(tmp_path / "merged"), *shards[:2], elsewhere[2])
    assert "at one path" in failure


def test_files_named_one_by_one_are_shared_out(likeness, photos):
    listing = "".join(f"{path}\n" for path in photos.iterdir())
    parts = [Likeness(photos.with_name(f"part{n}")) for n in (1, 2)]
    for n, part in enumerate(parts, 1):
        report = part.index("-", "--shard", f"{n}/2", "--method", "moments", stdin=listing)
        assert 0 < report["added"] < 12
    assert merge(likeness, *parts)["files"] == 12


def test_a_shard_stays_one_until_it_is_made_whole(photos, tmp_path):
    shard, _ = shards_of(photos, tmp_path, 2)
    assert changes(shard.index()) == changes(shard.index(photos)) == {}
    assert shard.info()["folders"][0]["share"] == "shard 1/2"
    assert "holds shard 1/2" in shard.run("index", photos, "--shard", "2/2", status=2).stderr
    shard.index("--shard", "1/1")
    assert len(paths(shard)) == 12
    assert "holds all of" in shard.run("index", photos, "--shard", "1/2", status=2).stderr


@pytest.mark.parametrize("shard", ["0/3", "4/3", "0/0", "2", "a/b", "1/2/3", "1/10001"])
def test_a_wrong_shard_makes_no_index(likeness, tmp_path, shard):
    assert "/N" in likeness.run("index", tmp_path, "--shard", shard, status=2).stderr
    assert not likeness.directory.exists()


def test_merged_shards_answer_as_one_run(likeness, shards, album, expected):
    """This also fails when the schema gains a table that src/merge/contents.c does not list."""
    before = [(shard.directory / "catalog.db").read_bytes() for shard in shards]
    assert merge(likeness, *shards)["files"] == 37
    assert answers(likeness, album) == expected
    again = merge(likeness, *reversed(shards), likeness)
    assert again == {"indexes": 3, "items": 0, "files": 0, "missing_shards": 0}
    assert changes(likeness.index()) == {}
    assert answers(likeness, album) == expected
    assert [(shard.directory / "catalog.db").read_bytes() for shard in shards] == before


def test_every_table_gets_as_many_rows_as_in_one_run(likeness, shards, single):
    merge(likeness, *shards)
    query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'words_*'"
    for (table,) in single.sql(query):
        count = f"SELECT count(*) FROM {table}"
        assert likeness.sql(count) == single.sql(count), table


def test_shards_may_come_in_stages_and_from_other_machines(likeness, shards, album, expected):
    home = likeness.directory.parent
    pair = Likeness(home / "pair")
    assert merge(pair, shards[2], shards[0], args=["--partial"])["missing_shards"] == 1
    assert pair.info()["folders"][0]["share"] == "shards 1,3/3"
    assert changes(pair.index()) == {}
    foreign = copy_of(shards[1], home / "foreign")
    for table in "folder", "file":
        foreign.sql(f"UPDATE {table} SET device = device + 1")
    merge(likeness, foreign, args=["--partial"])
    merge(likeness, pair)
    assert answers(likeness, album) == expected


def test_missing_shards_are_named_before_anything_is_written(likeness, shards, album):
    assert f"missing shard 2/3 of {album};" in refusal(likeness, shards[0], shards[2])
    assert "missing shards 2-3/3" in refusal(likeness, shards[0], shards[0])
    assert "no index in" in refusal(likeness, *shards, Likeness(album))
    likeness.run("merge", status=2)
    assert not likeness.directory.exists()


@pytest.mark.parametrize(
    "change, message",
    [
        ("UPDATE folder SET finished = 0", "shard 3/3 of "),
        ("UPDATE folder SET share = '0010'", "into 4 shards"),
        ("UPDATE folder SET excludes = x'6100'", "same --exclude"),
        ("UPDATE method SET version = 99 WHERE name = 'look'", "version 99 of the method look"),
        ("DELETE FROM method WHERE name = 'look'", "lacks the method look"),
        ("CREATE TABLE novelty(a)", "its table 'novelty'"),
    ],
)
def test_a_shard_that_does_not_fit_is_named(likeness, shards, tmp_path, change, message):
    odd = copy_of(shards[2], tmp_path / "odd")
    odd.sql(change)
    failure = refusal(likeness, *shards[:2], odd)
    assert f"cannot merge {odd.directory}: " in failure and message in failure
    assert not likeness.directory.exists()


def test_shards_must_have_one_model(likeness, photos, tmp_path):
    def retrain(config, tensors):
        tensors["layernorm.bias"] += 1

    model = ["--model", write_model(tmp_path / "model", "dinov2"), "--method", "dinov2"]
    a, b = shards_of(photos, tmp_path, 2, *model, "--precision", "f32")
    whole = Likeness(tmp_path / "whole")
    whole.index(photos, *model, "--precision", "f32")
    merge(likeness, a, b)
    stranger = put(tmp_path, "stranger.jpg")
    assert likeness.search(stranger) == whole.search(stranger)
    b.sql("UPDATE model SET precision = 1")
    assert "same --precision" in refusal(likeness, b)
    a.index("--model", write_model(tmp_path / "other", "dinov2", retrain))
    assert f"its model for dinov2 is {tmp_path}/other" in refusal(likeness, a)


def test_a_damaged_source_is_blamed(likeness, shards, tmp_path):
    odd = copy_of(shards[2], tmp_path / "odd")
    ((page,),) = odd.sql("SELECT rootpage FROM sqlite_schema WHERE name = 'preview'")
    with open(odd.directory / "catalog.db", "r+b") as catalog:
        catalog.seek((page - 1) * 8192)
        catalog.write(bytes(8192))
    assert "odd/catalog.db is damaged" in refusal(likeness, *shards[:2], odd)
    likeness.run("check")
    assert "missing shard 3/3" in refusal(likeness, shards[0])


def test_tags_and_dismissals_are_pooled(likeness, single, album, tmp_path):
    photo = album / "zoo/000.jpg"
    ana, ben = (copy_of(single, tmp_path / name) for name in ("ana", "ben"))
    for index, user in (ana, "ana"), (ben, "ben"), (ben, "ana"):
        index.run("tag", "add", "crane", photo, "--user", user)
    ben.run("dupes", "--dismiss", photo, album / "again0.jpg")
    merge(likeness, ana, ben)
    assert likeness.json("tag", "export") == ben.json("tag", "export")
    assert likeness.search("--text", "crane") == ben.search("--text", "crane")
    assert groups(likeness) == groups(ben) != groups(ana)


@pytest.mark.parametrize("order", [1, -1])
def test_the_later_version_of_a_file_wins_and_keeps_its_tags(likeness, tmp_path, order):
    photo = put(tmp_path / "album", "a.jpg")
    old, new = Likeness(tmp_path / "old"), Likeness(tmp_path / "new")
    photo.with_suffix(".txt").write_text("otter")
    refresh(old, photo.parent)
    old.run("tag", "add", "heron", photo)
    photo.write_bytes(photo.read_bytes() + b"edited")
    photo.with_suffix(".txt").write_text("stork")
    refresh(new, photo.parent)
    for _ in range(2):
        merge(likeness, *[old, new][::order])
        assert likeness.find("--text", '"heron" "stork" -otter') == ["a.jpg"]
        assert likeness.json("tag", "list") == [{"tag": "heron", "count": 1}]
    assert changes(likeness.index()) == {}


def test_a_folder_inside_another_has_each_file_once(likeness, tmp_path):
    put(tmp_path / "album", "a.jpg", "é/b.jpg")
    outer, inner = Likeness(tmp_path / "outer"), Likeness(tmp_path / "inner")
    refresh(inner, tmp_path / "album/é")
    put(tmp_path / "album", "é/c.jpg")
    refresh(outer, tmp_path / "album")
    merge(likeness, outer, inner)
    assert paths(likeness) == ["/a.jpg", "/b.jpg", "/c.jpg"]
    assert changes(likeness.index()) == {}


def test_a_merged_index_takes_in_every_kind_that_a_source_did(likeness, photos, tmp_path):
    narrow, wide = Likeness(tmp_path / "narrow"), Likeness(tmp_path / "wide")
    refresh(narrow, put(tmp_path / "album", "a.jpg").parent, "--kind", "video")
    refresh(wide, photos)
    merge(likeness, narrow)
    assert changes(likeness.index()) == {}
    merge(likeness, wide, narrow)
    assert likeness.index()["added"] == 1


def test_imported_rows_are_joined_by_name(likeness, photos, tmp_path):
    def imported(name, text):
        (tmp_path / "v.txt").write_text(text)
        index = Likeness(tmp_path / name)
        index.run("import", tmp_path / "v.txt")
        return index

    refresh(likeness, photos)
    merge(likeness, imported("a", "p 1 2\nq 3 4\n"), imported("b", "q 3 4\nr -1 2\n"))
    found = likeness.search("p", "--method", "v")
    assert [(str(path_of(hit)), hit["distance"]) for hit in found] == [("r", 2), ("q", 4)]
    likeness.run("search", "p", "--method", "v", "--metric", "chi2", status=2)
    assert "row 'q' of v has other values" in refusal(likeness, imported("c", "q 3 5\n"))
    assert "3 values a row" in refusal(likeness, imported("d", "s 1 2 3\n"))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_merge_is_sound_and_carries_on(likeness, crowded, stop):
    log = likeness.directory / "catalog.db-wal"
    with likeness.start("merge", *(shard.directory for shard in crowded)) as process:
        while process.poll() is None and not (log.exists() and log.stat().st_size > 1 << 19):
            time.sleep(0.001)
        process.send_signal(stop)
    likeness.run("check")
    merge(likeness, *crowded)
    assert len(likeness.find("--text", "crowd", "-k", 9999)) == likeness.info()["items"] == 1200


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    home = tmp_path_factory.mktemp("crowded")
    return shards_of(make_crowd(home / "crowd", 1200), home, 4)
