"""Tags: giving them, keeping them as files change, and carrying them in tables."""

import csv
import fcntl
import shutil

import pytest
from conftest import Likeness, make_photo, path_of
from labelled import exiftool, refresh
from PIL import Image, ImageEnhance


@pytest.fixture
def tagged(likeness, photos):
    """An index of `photos`, in which ana has tagged 000.jpg as a heron."""
    refresh(likeness, photos)
    likeness.run("tag", "add", "heron", photos / "000.jpg", "--user", "ana")
    return likeness


def rows(likeness):
    return {(path_of(t).name, t["tag"], t["user"]) for t in likeness.json("tag", "export")}


def herons(likeness):
    found = likeness.find("--text", "herons")
    assert sorted(found) == sorted(likeness.find("--category", "heron"))
    return found


def test_adding_listing_and_removing(tagged, photos):
    files = photos / "000.jpg", photos / "001.jpg"
    assert tagged.json("tag", "add", " HERON ", *files, "--user", "Ana") == [{"added": 1}]
    tagged.run("tag", "add", "heron", "-", "--user", "ben", stdin=f"{files[0]}\n")
    assert tagged.json("tag", "list") == [{"tag": "heron", "count": 2}]
    assert [tag["user"] for tag in tagged.json("tag", "list", files[0])] == ["ana", "ben"]
    assert tagged.json("tag", "remove", "Heron", *files, "--user", "ana") == [{"removed": 2}]
    assert herons(tagged) == ["000.jpg"]
    tagged.run("tag", "remove", "heron", files[0])
    assert herons(tagged) == []


def test_a_wrong_file_or_tag_changes_nothing(tagged, photos, stranger):
    failure = tagged.run("tag", "add", "otter", photos / "001.jpg", stranger, status=1)
    assert "stranger.jpg' is not in the index" in failure.stderr
    assert "blank" in tagged.run("tag", "add", " ", photos / "001.jpg", status=2).stderr
    assert "1024" in tagged.run("tag", "add", "x" * 1025, photos / "001.jpg", status=1).stderr
    assert "add, remove" in tagged.run("tag", "delete", status=2).stderr
    assert "like an image" in tagged.run("tag", "export", stranger, status=2).stderr
    assert rows(tagged) == {("000.jpg", "heron", "ana")}


def test_a_forgotten_tag_is_not_taken_from_the_files(tagged, photos):
    for words in ["001.jpg", "002.jpg"], ["001.jpg", "otter"]:
        assert "tag first" in tagged.run("tag", "add", *words, status=2, cwd=photos).stderr
    assert rows(tagged) == {("000.jpg", "heron", "ana")}


def test_a_whole_folder_is_tagged_despite_its_sidecars(tagged, photos):
    (photos / "000.pp3").write_text("[Exposure]")
    refresh(tagged, photos)
    assert tagged.json("tag", "add", "otter", *photos.iterdir()) == [{"added": 12}]


def test_an_export_replaces_only_an_export(tagged, photos):
    (photos / "000.xmp").write_text("<edits/>")
    (photos / "link.csv").symlink_to("000.xmp")
    for name in "000.xmp", "link.csv":
        assert "exists" in tagged.run("tag", "export", photos / name, status=2).stderr
    assert (photos / "000.xmp").read_text() == "<edits/>"
    for _ in range(2):
        assert tagged.json("tag", "export", photos / "tags.csv") == [{"exported": 1}]


def test_tagging_needs_no_lock(tagged, photos):
    with open(tagged.directory / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert tagged.json("tag", "add", "otter", photos / "001.jpg") == [{"added": 1}]


def test_more_people_count_for_more(tagged, photos, tmp_path):
    table = "".join(f"{n:03}.jpg,heron,p{k}\n" for n in range(1, 12) for k in range(n + 1))
    (tmp_path / "tags.csv").write_text(table)
    tagged.run("tag", "import", tmp_path / "tags.csv")
    assert herons(tagged) == [f"{n:03}.jpg" for n in reversed(range(12))]


def test_tags_follow_moves_and_survive_a_new_method(tagged, photos, tmp_path):
    (photos / "000.jpg").rename(photos / "swap")
    (photos / "001.jpg").rename(photos / "000.jpg")
    (photos / "swap").rename(photos / "001.jpg")
    refresh(tagged, "--prune")
    assert herons(tagged) == ["001.jpg"]
    tagged.index(photos.rename(tmp_path / "moved"), "--method", "edges", "--prune")
    assert [path_of(tag) for tag in tagged.json("tag", "export")] == [tmp_path / "moved/001.jpg"]


def test_tags_stay_through_edits(tagged, photos):
    path = photos / "000.jpg"
    edits = [
        lambda: exiftool([path, "-XMP:Rating=4"]),
        lambda: exiftool([path, "-Orientation#=6"]),
        lambda: ImageEnhance.Brightness(Image.open(path)).enhance(0.8).save(path),
    ]
    for edit in edits:
        edit()
        assert refresh(tagged, "--prune")["updated"] == 1
        assert herons(tagged) == ["000.jpg"]
    exiftool([path.rename(photos / "both.jpg"), "-XMP:Rating=2"])
    refresh(tagged, "--prune")
    assert rows(tagged) == {("both.jpg", "heron", "ana")}


def test_a_rewritten_file_has_its_tags_once(tagged, photos):
    exiftool([photos / "000.jpg", "-XMP:Rating=4"])
    refresh(tagged)
    assert tagged.json("tag", "list") == [{"tag": "heron", "count": 1}]
    tagged.run("tag", "remove", "heron", photos / "000.jpg")
    assert rows(tagged) == set()


@pytest.mark.parametrize("replaced", [False, True])
def test_the_tags_of_a_file_that_is_gone_wait_for_prune(tagged, photos, tmp_path, replaced):
    away = (photos / "000.jpg").rename(tmp_path / "away.jpg")
    if replaced:
        make_photo(77).save(photos / "000.jpg")
    refresh(tagged)
    tagged.run("remove", photos / "005.jpg")
    assert (herons(tagged), rows(tagged)) == ([], {("000.jpg", "heron", "ana")})
    back = away.rename(photos / "back.jpg")
    refresh(tagged)
    assert herons(tagged) == ["back.jpg"]
    back.unlink()
    refresh(tagged, "--prune")
    assert rows(tagged) == set()
    tagged.run("check")


def test_export_and_import_are_whole(tagged, photos, tmp_path):
    odd = (photos / "001.jpg").rename(photos / 'a,"b"\n\udce9.jpg')
    refresh(tagged)
    for tag in "=1+1", "'=quoted", "'s", 'a,b;"c"', "# x", "東京", "año", "ano", "-x":
        tagged.run("tag", "add", "--user", "@Zoë", "--", tag, odd)
    tagged.run("tag", "export", tmp_path / "tags.csv")
    with open(tmp_path / "tags.csv", errors="replace", newline="") as file:
        assert not any(field[0] in "=+-@" for row in csv.reader(file) for field in row)

    other = Likeness(tmp_path / "other")
    refresh(other, shutil.copytree(photos, tmp_path / "elsewhere"))
    for added in 10, 0:
        assert other.json("tag", "import", tmp_path / "tags.csv")[0]["added"] == added
    assert rows(other) == rows(tagged)


@pytest.mark.parametrize(
    "table, encoding",
    [
        ("001.jpg, grey héron, ben\n", "utf-8"),
        ("Name;Tag;User\r\nphotos\\001.jpg;grey héron;ben\r\n", "cp1252"),
        ("user\tdate\ttag\tfile\nben\t2019\tgrey héron\tphotos/001.jpg\n", "utf-16"),
        ("sep=;\nOur tags;;\n\nname;tag;user\n001.jpg;grey héron;ben\n", "utf-8"),
        ('001 "grey héron" ben', "utf-8-sig"),
    ],
)
def test_tables_as_people_save_them(tagged, tmp_path, table, encoding):
    (tmp_path / "tags.txt").write_bytes(table.encode(encoding))
    tagged.run("tag", "import", tmp_path / "tags.txt")
    assert ("001.jpg", "grey héron", "ben") in rows(tagged)


def test_an_unknown_name_is_skipped_and_a_broken_row_stops_all(tagged, tmp_path):
    table = tmp_path / "tags.csv"
    for broken in "002.jpg", "002.jpg,sand,wind,ben":
        table.write_text(f"001.jpg,otter,ben\n{broken}\n")
        assert "tags.csv:2: " in tagged.run("tag", "import", table, status=1).stderr
    assert len(rows(tagged)) == 1
    table.write_text("001.jpg,otter\nnone.jpg,otter\n")
    (report,) = tagged.json("tag", "import", table, "--user", "ben")
    assert report["skipped"] == [{"name": "none.jpg", "reason": "not in the index"}]
    assert ("001.jpg", "otter", "ben") in rows(tagged)
