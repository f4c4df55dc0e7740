"""--category, --after, --before, --kind, --camera and --rating."""

import os
import shutil

import pytest
from conftest import Likeness
from labelled import exiftool, make_crowd, put, refresh, xmp


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filters") / "album"
    put(folder, "Été/a.jpg", "Été/deep/b.jpg", "c.jpg", "d.jpg", "e.png")
    exiftool(
        [folder / "Été/a.jpg", "-DateTimeOriginal=2019:07:04 00:30:00", "-XMP:Rating=5"],
        [folder / "Été/a.jpg", "-ModifyDate=2024:01:01 00:00:00", "-OffsetTimeOriginal=+09:00"],
        [folder / "Été/a.jpg", "-Make=Canon", "-Model=Canon EOS 5D"],
        [folder / "Été/deep/b.jpg", "-DateTimeOriginal=2019:07:03 23:59:59", "-Make=Apple"],
        [folder / "Été/deep/b.jpg", "-Model=iPhone 8", "-XMP:Rating=3", "-IPTC:Keywords=Boats"],
        [folder / "c.jpg", "-XMP:DateCreated=2020:01:01 00:00:00-08:00", "-XMP:Subject=boats"],
        [folder / "c.jpg", "-XMP:HierarchicalSubject=Seasons|été", "-XMP:Rating=-1"],
        [folder / "d.jpg", "-DateTimeOriginal=2023:01:01 00:00:00", "-XMP:Rating=1"],
    )
    (folder / "d.xmp").write_text(xmp(attributes='xmp:Rating="4" exif:DateTimeOriginal="1987-05"'))
    os.utime(folder / "e.png", (1_000_000_000, 1_000_000_000))  # September 2001
    likeness = Likeness(folder.parent / "index")
    refresh(likeness, folder)
    return likeness


def letters(likeness, *args, **options):
    return "".join(name[0] for name in likeness.find(*args, **options))


@pytest.mark.parametrize(
    "filters, newest_first",
    [
        ("--kind image", "cabed"),
        ("--kind row", ""),
        ("--kind image -k 2", "ca"),
        ("--category album", "cabed"),
        ("--category ETE", "cab"),
        ("--category boats", "cb"),
        ("--category boat", ""),
        ("--category boats --category deep", "b"),
        ("--after 2019", "cab"),
        ("--after 2019 --before 2020", "ab"),
        ("--after 2019-7-4T00:31", "c"),
        ("--after 2001-09 --before 2001/10", "e"),
        ("--before 1990", "d"),
        ("--camera canon", "a"),
        ("--camera IPHONE", "b"),
        ("--camera %", ""),
        ("--rating 1", "abd"),
        ("--rating 4", "ad"),
        ("--rating 3 --category boats --after 2019", "b"),
    ],
)
def test_filters_alone_list(album, filters, newest_first):
    assert letters(album, *filters.split()) == newest_first


def test_a_camera_goes_by_its_words(album):
    assert letters(album, "--camera", "canon 5d") == "a"
    assert letters(album, "--camera", "apple iphone") == "b"


@pytest.mark.parametrize("zone", ["UTC0", "AAA-14", "BBB+12"])
def test_a_photo_at_half_past_midnight_keeps_its_day(album, likeness, zone):
    likeness.env["TZ"] = zone
    refresh(likeness, album.directory.with_name("album"))
    for each in album, likeness:
        env = each.env | {"TZ": zone}
        assert letters(each, "--after", "2019-07-04", "--before", "2019-07-05", env=env) == "a"


@pytest.mark.parametrize(
    "filters, message",
    [
        ("--after yesterday", "is not a date"),
        ("--after 04/07/2019", "is not a date"),
        ("--before 2019-02-30", "is not a date"),
        ("--after 2019 --before 2019", "no time is after"),
        ("--rating 6", "from 1 to 5"),
        ("--kind photo", "image"),
    ],
)
def test_a_wrong_filter_is_explained(album, filters, message):
    assert message in album.run("search", *filters.split(), status=2).stderr


def test_categories_have_counts(album):
    found = album.json("info", "--categories")[0]["categories"]
    counts = [(c["name"].lower(), c["count"], c["folder"], c["keyword"]) for c in found]
    assert counts == [
        ("album", 5, True, False),
        ("été", 3, True, True),
        ("boats", 2, False, True),
        ("deep", 1, True, False),
        ("seasons", 1, False, True),
    ]


def test_a_copy_outside_the_folder_is_outside_the_category(likeness, tmp_path):
    shutil.copy(put(tmp_path / "album", "beach/a.jpg"), tmp_path / "album/copy.jpg")
    refresh(likeness, tmp_path / "album")
    assert likeness.find("--category", "beach") == ["a.jpg"]


def test_a_filter_that_passes_three_of_a_thousand_gives_all_three(likeness, tmp_path, stranger):
    crowd = make_crowd(tmp_path / "crowd", 1000)
    refresh(likeness, crowd)
    chosen = ["007.jpg", "500.jpg", "999.jpg"]
    likeness.run("tag", "add", "few", *(crowd / name for name in chosen))
    for clue in [stranger], ["--text", "crowd"], []:
        assert sorted(likeness.find(*clue, "--category", "few")) == chosen
        assert len(likeness.find(*clue, "--kind", "image", "-k", 500)) == 500
