"""What holds for every command: help, options, exit statuses, pipes and lists of names."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, Likeness, make_photos, path_of


def commands(likeness):
    section = likeness.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", section, re.MULTILINE)


def complaint(result):
    """The one line that a failed run prints."""
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    assert line.startswith("likeness: ")
    return line


def test_every_command_has_help_with_examples(likeness):
    assert {"index", "search", "remove", "info", "check"} <= set(commands(likeness))
    for command in commands(likeness):
        page = likeness.run(command, "--help").stdout
        assert page.startswith(f"Usage: likeness {command} ")
        assert f"likeness {command}" in page.split("Examples:")[1]
        assert page == likeness.run("help", command).stdout
    assert not likeness.directory.exists()


def test_the_manual_names_every_command_and_option(likeness):
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    for command in commands(likeness):
        assert f"likeness {command}" in manual
        page = likeness.run(command, "--help").stdout
        for option in re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", page, re.MULTILINE):
            assert option in manual, f"docs/ says nothing of {command} {option}"


def test_version(likeness):
    assert re.fullmatch(r"likeness \d+\.\d+\.\d+\n", likeness.run("--version").stdout)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ([], "likeness --help"),
        (["serch"], "search"),
        (["search", "a.jpg", "--metrik", "l1"], "--metric"),
        (["search"], "likeness search"),
        (["search", "a.jpg", "-k"], "needs a value"),
        (["search", "a.jpg", "-k", "0"], "from 1"),
        (["search", "--rating", "4+"], "from 1 to 5,"),
        (["search", "a.jpg", "-k", "5x"], "'5x'"),
        (["search", "a.jpg", "--within", "0,5"], "0.25"),
        (["search", "a.jpg", "--within", "nan"], "'nan'"),
        (["search", "a.jpg", "--thumbnails", "png"], "sixel"),
        (["search", "a.jpg", "--queries", "list"], "--queries"),
        (["index", ".", "--method", "lok"], "moments"),
        (["index", "--prune=yes"], "takes no value"),
        (["index", ""], "empty"),
        (["info", "somewhere"], "--index"),
        (["remove"], "likeness info"),
    ],
)
def test_wrong_usage_says_what_would_be_right(likeness, tmp_path, words, advice):
    assert advice in complaint(likeness.run(*words, status=2, cwd=tmp_path))
    assert not likeness.directory.exists()


def test_only_a_write_makes_the_index(likeness, stranger):
    for words in ["search", stranger], ["info"], ["check"], ["remove", stranger], ["index"]:
        assert "likeness index" in complaint(likeness.run(*words, status=1))
    assert "nowhere" in complaint(likeness.run("index", stranger.parent / "nowhere", status=1))
    assert not likeness.directory.exists()


def test_where_the_index_goes(likeness, photos, tmp_path):
    likeness.index(photos, "--index", tmp_path / "given")
    assert (tmp_path / "given/catalog.db").exists()
    assert not likeness.directory.exists()

    likeness.env |= {"LIKENESS_INDEX": "", "XDG_DATA_HOME": str(tmp_path / "data")}
    likeness.index(photos)
    assert likeness.info()["directory"] == str(tmp_path / "data/likeness/index")
    assert (tmp_path / "data/likeness/index").stat().st_mode & 0o777 == 0o700


def test_options_stand_anywhere_in_any_spelling(indexed, stranger):
    expected = indexed.run("search", stranger, "-k", 3).stdout
    assert len(expected.splitlines()) == 3
    for words in (
        ["-k3", "search", stranger],
        ["--threads", 1, "search", "--limit=3", stranger],
        ["search", "-qk", 3, "--", stranger],
    ):
        assert indexed.run(*words).stdout == expected


def test_a_search_that_goes_astray_gets_advice(indexed, photos, stranger):
    for words, advice in (
        (["sunset"], "--text 'red bus'"),
        (["--text", "red", "bus"], "--text 'red bus'"),
        (["--color", "red", "blue"], "commas"),
    ):
        assert advice in complaint(indexed.run("search", *words, status=1, cwd=photos))
    assert "--text" not in indexed.run("search", "absent.jpg", status=1, cwd=photos).stderr
    assert "--categories" in indexed.run("search", "--category", "phot").stderr
    (photos / "003.jpg").unlink()
    assert "003.jpg is no longer there" in indexed.run("search", stranger).stderr


def test_a_pipe_gets_bare_paths(indexed, stranger):
    paths = [hit["name"] for hit in indexed.search(stranger)]
    lines, nuls = indexed.run("search", stranger), indexed.run("search", stranger, "-0")
    assert lines.stdout == "".join(path + "\n" for path in paths)
    assert nuls.stdout == "".join(path + "\0" for path in paths)
    assert lines.stderr == nuls.stderr == ""


def test_skipped_files_are_listed_even_when_quiet(likeness, photos):
    (photos / "empty.jpg").touch()
    (photos / "notes.txt").write_text("not a picture")
    assert likeness.run("index", photos).stdout == "12 added, 1 skipped, 1 other file\n"
    assert f"skipped {photos}/empty.jpg: " in complaint(likeness.run("index", "--quiet"))


def test_a_reader_that_leaves_is_no_failure(indexed, stranger):
    reading, writing = os.pipe()
    os.close(reading)
    assert indexed.run("search", stranger, stdout=writing).stderr == ""
    os.close(writing)


def test_output_that_cannot_be_written_is(indexed, stranger):
    with open("/dev/full", "w") as full:
        assert "No space" in complaint(indexed.run("search", stranger, stdout=full, status=1))


def test_a_dash_reads_names(likeness, photos):
    assert likeness.index("-", stdin="000.jpg\n001.jpg\n", cwd=photos)["added"] == 2
    assert likeness.index("-0", "-", stdin="002.jpg\0", cwd=photos)["added"] == 1
    assert likeness.json("remove", "-", stdin="000.jpg", cwd=photos) == [{"removed": 1}]
    assert likeness.info()["items"] == 2
    (photos / "003.jpg").rename(photos / " spaced ")
    assert likeness.index("-", stdin=" spaced \n", cwd=photos)["added"] == 1
    assert "no names" in complaint(likeness.run("index", "-", status=1))


@pytest.mark.parametrize(
    "text",
    [
        "000.jpg\n001.jpg",
        "\ufeff000.jpg\r\n001.jpg\r\n",
        "\n000.jpg \n  \n\t./001.jpg\n\n",
        "000.jpg\r001.jpg\r",
    ],
)
def test_a_list_as_editors_save_it(indexed, photos, text):
    answers = indexed.json("search", "--queries", "-", stdin=text, cwd=photos)
    assert [Path(answer["query"]) for answer in answers] == [photos / "000.jpg", photos / "001.jpg"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a.jpg\n".encode("utf-16"), "list:1: .*UTF-16"),
        (b"a\r\n" + b"b" * 9000, "list:2: too long"),
    ],
    ids=["utf-16", "long"],
)
def test_what_is_no_list_is_refused_with_its_line(indexed, tmp_path, content, cause):
    (tmp_path / "list").write_bytes(content)
    result = indexed.run("search", "--queries", tmp_path / "list", status=1)
    assert re.search(cause, complaint(result))


def test_info(indexed, photos):
    (photos / "copy.jpg").write_bytes((photos / "000.jpg").read_bytes())
    (photos / "001.jpg").unlink()
    indexed.index(photos, "--exclude", "*.gif")
    info = indexed.info()
    assert (info["items"], info["files"], info["missing"]) == (11, 12, 1)
    assert info["folders"] == [
        {"name": str(photos), "files": 12, "offline": False, "excludes": ["*.gif"]}
    ]
    moments = next(method for method in info["methods"] if method["name"] == "moments")
    assert (moments["items"], moments["dimensions"], moments["current"]) == (11, 225, True)
    assert re.search(r"^items +11, in 12 files$", indexed.run("info").stdout, re.MULTILINE)


def test_remove_forgets_and_touches_no_file(indexed, photos, stranger, tmp_path):
    others = make_photos(tmp_path / "photos2", 2, first_seed=20)
    indexed.index(tmp_path / "photos2")
    assert "nowhere" in complaint(indexed.run("remove", photos, tmp_path / "nowhere", status=1))
    assert indexed.run("remove", photos).stdout == "12 files removed from the index\n"
    assert indexed.index()["added"] == 0
    assert sorted(map(path_of, indexed.search(stranger))) == others
    assert len(list(photos.iterdir())) == 12
    assert indexed.json("check") == [{"sound": True}]


def test_the_c_example_answers_as_the_command_does(photos, stranger, tmp_path):
    command = [PROGRAM.with_name("example-search"), tmp_path / "index", photos, stranger]
    printed = subprocess.check_output(command, text=True).splitlines()
    hits = Likeness(tmp_path / "index").search(stranger, "-k", 5)
    assert len(printed) == 5
    assert printed == [f"{hit['distance']:.4f} {hit['name']}" for hit in hits]
