"""An index made by any release opens whole. make_sample_index.py says what the samples hold."""

import re
import tarfile

import pytest
from conftest import ROOT, Likeness, names
from make_sample_index import HOME, SAMPLES

SCHEMA = "SELECT name, sql FROM sqlite_schema WHERE name NOT LIKE 'words_%' ORDER BY name"
KINDS = "jpg mp4 ogg opus stl".split()
TAGS = sorted([("a.jpg", "sand, wind", "ben"), *((f"a.{kind}", "Größe", "ana") for kind in KINDS)])


def unpack(sample, folder):
    with tarfile.open(sample) as archive:
        archive.extractall(folder)
    return Likeness(folder / "index")


@pytest.fixture(params=sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def kept(request, tmp_path):
    return unpack(request.param, tmp_path / "kept")


def tags(likeness):
    rows = likeness.json("tag", "export")
    return sorted(
        (name, row["tag"], row["user"]) for name, row in zip(names(rows), rows, strict=True)
    )


def assert_whole(likeness, files):
    assert tags(likeness) == TAGS
    assert likeness.run("dupes", files, "-q").stdout == ""
    likeness.run("dupes", "--restore", files / "a.jpg", files / "copy.jpg")
    assert "copy.jpg" in likeness.run("dupes", files).stdout
    likeness.run("check")


def test_it_answers_without_its_files(kept):
    kept.run("check")
    assert [folder["name"] for folder in kept.info()["folders"]] == [f"{HOME}/files"]
    assert tags(kept) == TAGS
    for word, name in ("heron", "a.jpg"), ("lighthouse", "b.jpg"), ("wind", "a.jpg"):
        assert kept.find("--text", word) == [name]
    hits = kept.search("zero", "-m", "points", "--metric", "l2")
    assert [(hit["name"], hit["distance"]) for hit in hits] == [("near", 5), ("far", 10)]


def test_it_follows_its_files_and_keeps_what_its_owner_said(kept):
    files = kept.directory.with_name("files")
    assert kept.index(files)["added"] == 0
    assert kept.find(files / "a.jpg", "--kind", "image") == ["copy.jpg", "b.jpg"]
    for kind in KINDS[1:]:
        assert kept.find(files / f"a.{kind}")[0] == f"b.{kind}"
    assert_whole(kept, files)


def test_its_copy_of_the_tags_can_be_imported(kept, likeness):
    files = kept.directory.with_name("files")
    likeness.index(files, "--method", "keypoints,sound,mesh")
    likeness.run("tag", "import", kept.directory / "tags.db")
    assert_whole(likeness, files)


def test_the_schema_is_that_of_its_number_and_is_documented(likeness, photos, tmp_path):
    """If this fails, raise LK_FORMAT, convert older indexes on opening, and make a new sample."""
    likeness.index(photos / "000.jpg", "--method", "moments")
    sample = unpack(SAMPLES / f"{likeness.info()['format']}.tar.xz", tmp_path / "kept")
    first = [row for row in sample.sql(SCHEMA) if not re.match(r"descriptor_(?!1(_|$))", row[0])]
    assert likeness.sql(SCHEMA) == first

    manual = (ROOT / "docs/storage.md").read_text()
    query = """SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"""
    for table, column in likeness.sql(query):
        row = re.search(rf"^\| `{table.replace('_1', '_N')}` \|.*", manual, re.MULTILINE)
        assert row and f"`{column}`" in row[0], (table, column)
