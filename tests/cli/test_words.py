"""What --text finds, and in which order."""

import subprocess

import pytest
from conftest import Likeness, names
from labelled import exiftool, make_crowd, put, refresh, xmp

NOTES = {
    "1.jpg": "A red bus crossing the bridge",
    "2.jpg": "The bus is red, at night",
    "3.jpg": "Two buses and running children",
    "4.jpg": "CAFÉ Straße in Łódź",
    "5.jpg": "東京の夜景と桜",
    "6.jpg": "京都の東山",
    "7.jpg": "near the iPhone AND more",
    "8.jpg": "서울에서 본 Москва",
}


@pytest.fixture(scope="module")
def noted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes") / "album"
    put(folder, *NOTES, "Trip2Italy/BeachSunset2019.jpg")
    for name, note in NOTES.items():
        (folder / name).with_suffix(".txt").write_text(note)
    likeness = Likeness(folder.parent / "index")
    refresh(likeness, folder)
    return likeness


@pytest.mark.parametrize(
    "text, expected",
    [
        ("bus", "123"),
        ("bridge night", "12"),
        ("crossed", "1"),
        ("child runs", "3"),
        ("cafe\u0301s", "4"),
        ("strasse", "4"),
        ("lodz", "4"),
        ("東京", "5"),
        ("桜", "5"),
        ("東京夜景", "5"),
        ("東", "56"),
        ("서울", "8"),
        ("москва", "8"),
        ("iphone", "7"),
        ('"red bus"', "1"),
        ("“red bus” night", "1"),
        ('"bus red"', ""),
        ("bus -night", "13"),
        ('bus -"red bus"', "23"),
        ("the bridge", "1"),
        ("the", "127"),
        ("-bus -東 -beach", "478"),
        ("sunset", "B"),
        ("2019", "B"),
        ("beachsunset2019", "B"),
        ("BeachSunset", "B"),
        ("italy", "B"),
        ("notes", ""),
    ],
)
def test_words_find(noted, text, expected):
    assert "".join(sorted(name[0] for name in noted.find("--text", text))) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("AND", "37"),
        ("NEAR(", "7"),
        ('bridge"', "1"),
        ('"bridge', "1"),
        ("bridge*", "1"),
        ("bridge - NOT", "1"),
        ("a:bridge OR {x}", "1"),
        ("bridge'; DROP TABLE words; --", "1"),
        ("caf\udce9", "4"),
        *((text, "") for text in ['"', '""', "*", "-", "--", '-"', "¦", "^", "x^0", "^9"]),
    ],
)
def test_nothing_typed_is_a_syntax_error(noted, text, expected):
    assert "".join(name[0] for name in noted.find(f"--text={text}")) == expected


def test_words_that_match_nothing_say_so(noted):
    done = noted.run("search", "--text", "zebra")
    assert (done.stdout, done.stderr) == ("", "likeness: no match for zebra\n")


def test_more_and_rarer_words_come_first(noted):
    assert noted.find("--text", "red bus night") == ["2.jpg", "1.jpg", "3.jpg"]
    assert noted.find("--text", "bus lodz")[0] == "4.jpg"


def test_a_result_says_what_matched_and_where(noted):
    (hit,) = noted.search("--text", "cross")
    sidecar = hit["name"].replace(".jpg", ".txt")
    match = {"words": "crossing", "source": "note", "context": NOTES["1.jpg"], "file": sidecar}
    assert hit["matches"] == [match]
    shown = noted.on_terminal("search", "--text", "italy sunsets", columns=300)
    assert "file name: Sunset; folder: Italy" in shown


def test_words_combine_with_an_example(noted):
    example = noted.search("--text", "lodz")[0]["name"]
    assert noted.find(example, "--text", "iphone^9")[0] == "7.jpg"
    assert noted.find(example, "--text", '"red bus"') == ["1.jpg"]
    plain = [name for name in noted.find(example) if name not in ("1.jpg", "2.jpg")]
    assert noted.find(example, "--text", "-red") == plain


def test_too_many_words_are_refused(noted):
    assert "at most 4096 bytes" in noted.run("search", "--text", "ab " * 2000, status=1).stderr


def test_thousands_of_ties_come_by_name(likeness, tmp_path):
    refresh(likeness, make_crowd(tmp_path / "crowd/zoo", 600))
    refresh(likeness, make_crowd(tmp_path / "crowd/an/zoo", 1200))
    every = sorted(map(str, tmp_path.rglob("*.jpg")))
    found = likeness.search("--text", "zoo", "-k", 30)
    assert [hit["name"] for hit in found] == every[:30]


FIELDS = {
    "EXIF:ImageDescription": "caption",
    "EXIF:XPKeywords": "keyword",
    "EXIF:UserComment": "comment",
    "XMP:Title": "title",
    "XMP:Description": "caption",
    "XMP:Subject": "keyword",
    "IPTC:ObjectName": "title",
    "IPTC:Caption-Abstract": "caption",
    "IPTC:Keywords": "keyword",
}


def test_labels_are_read_from_every_format(likeness, tmp_path):
    folder = tmp_path / "all"
    png = put(folder, "a.png", "a.jpg", "a.tif", "a.webp")
    for name in "a.heic", "a.avif":
        subprocess.run(["vips", "copy", png, folder / name], check=True)
    expected, edits = {}, []
    for path in folder.iterdir():
        holds_iptc = path.suffix in (".jpg", ".tif", ".png")
        fields = [field for field in FIELDS if holds_iptc or "IPTC" not in field]
        words = {field: f"é{path.suffix[1:]}{chr(97 + n)}q" for n, field in enumerate(fields)}
        expected[path.name] = {(word, FIELDS[field]) for field, word in words.items()}
        edits.append([path, *(f"-{field}={word}" for field, word in words.items())])
    exiftool(*edits)
    refresh(likeness, folder)
    hits = likeness.search("--text", " ".join(w for each in expected.values() for w, _ in each))
    found = [{(match["words"], match["source"]) for match in hit["matches"]} for hit in hits]
    assert dict(zip(names(hits), found, strict=True)) == expected


def test_sidecars_are_followed_as_they_come_change_and_go(likeness, tmp_path):
    folder = tmp_path / "album"
    put(folder, "a.jpg", "ab.jpg")
    (folder / "late.txt").write_text("walrus")
    refresh(likeness, folder)
    assert not likeness.sql("SELECT * FROM mention")

    put(folder, "late.png")
    (folder / "a.XMP").write_text(xmp("heron"))
    (folder / "ab.jpg.xmp").write_text(xmp("otter &amp; pup"), "utf-16")
    refresh(likeness)
    for word, name in ("walrus", "late.png"), ("heron", "a.jpg"), ("otter", "ab.jpg"):
        assert likeness.find("--text", word) == [name]

    (folder / "a.XMP").write_text(xmp("stork"))
    (folder / "late.txt").unlink()
    assert refresh(likeness)["decoded"] == 0
    assert likeness.find("--text", "heron walrus") == []
    refresh(likeness, folder.rename(tmp_path / "moved"))
    assert likeness.find("--text", "stork") == ["a.jpg"]
    assert likeness.find("--text", "album") == []
    likeness.run("check")


def test_xmp_declares_no_entities(likeness, tmp_path):
    folder = put(tmp_path / "album", "a.jpg").parent
    (tmp_path / "outside").write_text("walrus")
    entities = f'<!ENTITY a "heron"><!ENTITY b SYSTEM "{tmp_path}/outside">'
    (folder / "a.xmp").write_text(f"<!DOCTYPE x [{entities}]>" + xmp("&a;", "&b;"))
    refresh(likeness, folder)
    assert likeness.find("--text", "heron walrus") == []
