"""What `dupes` groups, what it calls each file, and which it keeps."""

import os
import random
import shutil

import crafted
import pytest
from conftest import Likeness, path_of
from PIL import ExifTags, Image, ImageDraw
from scenes import EDITS, SIZE, grainy, lettered, prose, scene, window


class Album:
    """A folder, and an index of it that has only what `dupes` needs."""

    def __init__(self, root):
        self.folder, self.likeness = root / "album", Likeness(root / "index")
        self.folder.mkdir(parents=True)
        self.likeness.index(self.folder, "--method", "keypoints")

    def put(self, name, content, **options):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            quick = {".jpg": {"quality": 92}, ".png": {"compress_level": 1}}
            content.save(path, **(quick.get(path.suffix, {}) | options))
        return path

    def dupes(self, *args):
        return self.likeness.json("dupes", self.folder, *args)

    def groups(self, *args):
        """For each group, the relation of each name."""
        return [relations(group, self.folder) for group in self.dupes(*args)]

    def spare(self):
        listed = self.likeness.run("dupes", self.folder, "--spare", "-0").stdout
        return [os.path.relpath(name, self.folder) for name in listed.split("\0")[:-1]]


def relations(group, folder):
    return {str(path_of(file).relative_to(folder)): file["relation"] for file in group["files"]}


def exif(taken="2021:06:05 14:30:00", **tags):
    block = Image.Exif()
    block[ExifTags.Base.Make], block[ExifTags.Base.Model] = "Acme", "Snap 3"
    block[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: taken}
    for name, value in tags.items():
        block[ExifTags.Base[name]] = value
    return block


@pytest.fixture
def album(tmp_path):
    return Album(tmp_path)


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """A photo with every edit, among strangers."""
    album = Album(tmp_path_factory.mktemp("edited"))
    album.put("original.jpg", scene(1), exif=exif())
    album.put("rough.jpg", scene(1), quality=30)
    for name, (_, edit) in EDITS.items():
        album.put(f"{name}.jpg", edit(scene(1)))
        album.put(f"stranger-{name}.jpg", edit(scene(name)))
    return album


def test_edited_copies_are_one_group_with_each_change_named(edited):
    expected = {f"{name}.jpg": relation for name, (relation, _) in EDITS.items()}
    assert edited.groups() == [expected | {"original.jpg": "keep", "rough.jpg": "recompressed"}]


def test_groups_depend_on_neither_order_nor_threads_nor_the_cache(edited, tmp_path):
    def answer(likeness, *args):
        groups = likeness.json("dupes", *args)
        return [g | {"files": [file | {"item": 0} for file in g["files"]]} for g in groups]

    expected, files = answer(edited.likeness, edited.folder), sorted(edited.folder.iterdir())
    random.Random(0).shuffle(files)
    other = Likeness(tmp_path / "index")
    for part in range(3):
        other.index(*files[part::3], "--method", "keypoints")
        other.run("dupes", "--threads", 1)
    assert answer(other, "--threads", 1) == expected
    (verdicts,) = other.directory.glob("cache/*verdicts*")
    verdicts.write_bytes(verdicts.read_bytes()[:100] + b"torn" + verdicts.read_bytes()[104:-7])
    assert answer(other, "--threads", 5) == expected
    sound = verdicts.read_bytes()
    assert answer(other) == expected
    assert verdicts.read_bytes() == sound


def test_a_pipe_gets_groups_and_a_terminal_gets_reasons(edited):
    (group,) = edited.dupes()
    listed = [file["name"] for file in group["files"]]
    assert listed[0] == group["keep"]
    assert group["waste"] == sum(os.path.getsize(name) for name in listed[1:])
    assert edited.likeness.run("dupes").stdout == "\n".join(listed) + "\n\n"
    assert edited.likeness.run("dupes", "-0").stdout == "\0".join(listed) + "\0\0"
    screen = edited.likeness.on_terminal("dupes")
    assert "cropped, mirrored" in screen and group["why"] in screen


def test_search_by_keypoints_puts_every_copy_first(edited):
    copies = {f"{name}.jpg" for name in [*EDITS, "rough"]}
    edited.dupes()
    found = edited.likeness.find(edited.folder / "original.jpg", "-k", len(copies))
    assert set(found) == copies
    refusal = edited.likeness.run("search", edited.folder / "crop.jpg", "--metric", "l1", status=2)
    assert "matches" in refusal.stderr


def test_other_shots_are_similar_but_not_copies(album):
    def with_dog(photo, x):
        photo.paste(scene("dog", (90, 70)), (x, 200))
        return photo

    album.put("moved-1.jpg", grainy(with_dog(scene(1), 150), 1))
    album.put("moved-2.jpg", grainy(with_dog(scene(1), 162), 2))
    album.put("panned-1.jpg", grainy(scene(2).crop((0, 0, 470, 354)), 1))
    album.put("panned-2.jpg", grainy(scene(2).crop((10, 6, 480, 360)), 2))
    album.put("tripod-1.jpg", grainy(scene(3), 1), exif=exif("2021:06:05 14:30:00"))
    album.put("tripod-2.jpg", grainy(scene(3), 2), exif=exif("2021:06:05 14:30:01"))
    corners = 20, 10, 0, 350, 470, 320, 450, 40
    album.put("view-1.jpg", scene(4))
    album.put("view-2.jpg", scene(4).transform(SIZE, Image.Transform.QUAD, corners, Image.BICUBIC))
    assert album.groups() == []
    groups = album.dupes("--similar")
    assert [sorted(relations(group, album.folder)) for group in groups] == [
        [f"{kind}-1.jpg", f"{kind}-2.jpg"] for kind in ("moved", "panned", "tripod", "view")
    ]
    assert {(group["files"][1]["relation"], group["waste"]) for group in groups} == {("similar", 0)}


def test_blank_frames_and_small_things_on_white_are_not_grouped(album):
    for n in range(4):
        album.put(f"black-{n}.jpg", grainy(Image.new("RGB", SIZE), n))
        album.put(f"white-{n}.png", Image.new("RGB", (400 + n, 600), "white"))
        page = Image.new("RGB", SIZE, "white")
        page.paste(scene(n, (60, 60)), (210, 150))
        album.put(f"thing-{n}.jpg", page)
        page = Image.new("RGB", SIZE, "white")
        r = 30 + n // 2 * 12
        ImageDraw.Draw(page).ellipse(
            (240 - r, 180 - r, 240 + r, 180 + r), ["navy", "maroon"][n % 2]
        )
        album.put(f"disc-{n}.png", page)
    album.put("dot.png", Image.new("RGB", (1, 1)))
    album.put("strip.png", scene(9, (3000, 8)))
    assert album.groups() == []


def test_a_plain_picture_is_still_found_when_resized(album):
    page = Image.new("RGB", SIZE, "white")
    ImageDraw.Draw(page).polygon([(60, 300), (200, 40), (430, 250)], "teal")
    album.put("large.png", page)
    album.put("small.jpg", page.resize((240, 180)))
    assert album.groups() == [{"large.png": "keep", "small.jpg": "resized"}]


def test_one_layout_with_other_text_is_not_grouped(album):
    for n, words in enumerate(["when it compiles", "Monday again", "no more meetings"]):
        album.put(f"meme-{n}.jpg", lettered(scene(1), words))
        album.put(f"barred-{n}.jpg", lettered(scene(2), words, bar="white", ink="black"))
        album.put(f"page-{n}.png", window(prose(n)))
        album.put(f"total-{n}.png", window([*prose(9)[:-1], f"Total due: 1{n}8"]))
        album.put(f"stock-{n}.jpg", lettered(scene(10 + n), "one agency's mark"))
    assert album.groups() == []
    album.put("page-0.jpg", window(prose(0)), quality=60)
    assert [sorted(group) for group in album.groups()] == [["page-0.jpg", "page-0.png"]]


def test_a_logo_does_not_join_the_pictures_that_bear_it(album):
    logo = scene("logo", (140, 105))
    album.put("logo.png", logo)
    for n in range(3):
        poster = scene(n)
        poster.paste(logo, (20, 20))
        album.put(f"poster-{n}.jpg", poster)
    assert album.groups() == []


def test_raw_pairs_and_links_are_named_and_never_waste(album):
    album.put("shot.dng", crafted.dng(scene(1), scene(1)))
    album.put("shot.jpg", scene(1).point(lambda level: level * 0.8))
    os.link(album.put("a.jpg", scene(2)), album.folder / "b.jpg")
    os.symlink(album.put("../outside.jpg", scene(3)), album.folder / "0.jpg")
    os.link(album.folder.parent / "outside.jpg", album.folder / "c.jpg")
    assert album.groups() == [
        {"a.jpg": "keep", "b.jpg": "hard link"},
        {"c.jpg": "keep", "0.jpg": "symbolic link"},
        {"shot.dng": "keep", "shot.jpg": "raw pair"},
    ]
    assert [group["waste"] for group in album.dupes()] == [0, 0, 0]
    assert album.spare() == []


def test_the_original_is_kept_and_the_reason_given(album):
    album.put("1-original.jpg", scene(1), quality=80, exif=exif())
    album.put("1.jpg", scene(1).resize((960, 720)), quality=98)
    for seed, name in enumerate(["small", "crop", "border", "caption", "grey"], 2):
        album.put(f"{seed}-original.jpg", scene(seed), quality=70)
        album.put(f"{seed}.png", EDITS[name][1](scene(seed)))
    groups = album.dupes()
    assert [group["keep"][-13:] for group in groups] == 6 * ["-original.jpg"]
    reasons = "EXIF", "most pixels", "whole picture", "no border", "overlay", "colour"
    assert all(reason in group["why"] for reason, group in zip(reasons, groups, strict=True))


def test_same_pixels_is_proved_at_full_size_and_never_spare(album):
    photo = scene(1, (1200, 900))
    album.put("a.jpg", photo, exif=exif(Artist="someone with a long name"))
    album.put("bare.jpg", photo)
    decoded = Image.open(album.folder / "bare.jpg")
    album.put("lossless.png", decoded)
    decoded.putpixel((600, 450), tuple(level ^ 1 for level in decoded.getpixel((600, 450))))
    album.put("one-off.png", decoded)
    same = {"bare.jpg": "same pixels", "lossless.png": "same pixels"}
    assert album.groups() == [{"a.jpg": "keep", "one-off.png": "recompressed"} | same]
    assert album.spare() == []


def test_spare_lists_only_what_can_go_with_nothing_lost(album):
    content = album.put("a.jpg", scene(1)).read_bytes()
    for name in "copy", "new\nline", "with-xmp", "with-json", "linked":
        album.put(f"{name}.jpg", content)
    for sidecar in "a.xmp", "WITH-XMP.XMP", "with-json.jpg.json":
        album.put(sidecar, b"notes")
    os.link(album.folder / "linked.jpg", album.folder.parent / "outside.jpg")
    os.symlink(album.put("../elsewhere.jpg", content), album.folder / "pointer.jpg")
    album.put("smaller.jpg", scene(1).resize((240, 180)))
    before = {path: path.read_bytes() for path in album.folder.iterdir()}
    assert sorted(album.spare()) == ["copy.jpg", "new\nline.jpg"]
    as_lines = album.likeness.run("dupes", "--spare")
    assert as_lines.stdout == f"{album.folder}/copy.jpg\n" and "use -0" in as_lines.stderr
    assert album.likeness.json("dupes", "--spare")[0]["keep"] == f"{album.folder}/a.jpg"
    assert {path: path.read_bytes() for path in album.folder.iterdir()} == before


def test_spare_leaves_what_other_files_depend_on(album):
    content = album.put("a.jpg", scene(1)).read_bytes()
    for name in "copy", "favourite", "shown", "live", "takeout(1)", "noted", "picasa/starred":
        album.put(f"{name}.jpg", content)
    for name in "a.xmp", "live.MOV", "takeout.jpg(1).json", ".comments/noted.jpg.xml":
        album.put(name, b"notes")
    album.put("picasa/.picasa.ini", b"[starred.jpg]\nstar=yes\n")
    album.put("site/index.html", b"<img src='../shown.jpg' alt='clouds'>")
    os.symlink("../favourite.jpg", album.folder / "site/best.jpg")
    assert album.spare() == ["copy.jpg"]
    try:
        os.setxattr(album.folder / "copy.jpg", "user.xdg.tags", b"best")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    assert album.spare() == []


def test_nobody_is_told_to_keep_a_file_that_has_gone(album):
    content = album.put("a.jpg", scene(1)).read_bytes()
    for name in "b.jpg", "c.jpg", "d.jpg", "e\nf.jpg":
        album.put(name, content)
    album.dupes()
    (album.folder / "a.jpg").unlink()
    album.put("b.jpg", scene(2))
    run = album.likeness.run("dupes")
    assert run.stdout == f"{album.folder}/c.jpg\n{album.folder}/d.jpg\n\n"
    assert "2 files gone or changed" in run.stderr and "use -0" in run.stderr


@pytest.mark.parametrize("suffix", ["tif", "gif", "webp", "png"])
def test_a_first_frame_does_not_speak_for_the_rest(album, suffix):
    cover, *others = (scene(n, (160, 120)) for n in range(3))
    for n, other in enumerate(others):
        album.put(f"{n}.{suffix}", cover, save_all=True, append_images=[other])
    album.put("cover.bmp", cover)
    assert album.groups() == []
    assert [sorted(group.values()) for group in album.groups("--similar")] == [
        ["keep", "similar", "similar"]
    ]


@pytest.mark.parametrize("name", ["a.jpg", "copy.jpg"])
@pytest.mark.parametrize("fate", ["deleted", "altered", "a link"])
def test_spare_believes_the_disk_and_not_the_index(album, name, fate):
    content = album.put("a.jpg", scene(1)).read_bytes()
    album.put("copy.jpg", content)
    assert album.spare() == ["copy.jpg"]
    (album.folder / name).unlink()
    if fate == "altered":
        album.put(name, content[:-3] + b"end")
    elif fate == "a link":
        os.symlink("copy.jpg" if name == "a.jpg" else "a.jpg", album.folder / name)
    assert album.likeness.run("dupes", "--spare").stdout == ""


def test_against_tells_which_are_already_there(album):
    kept, card = album.folder / "library", album.folder / "card"
    album.put("card/same.jpg", album.put("library/1.jpg", scene(1)).read_bytes())
    album.put("library/2.jpg", scene(2).resize((240, 180)))
    album.put("card/larger.jpg", scene(2))
    for name, seed in ("library/3", 3), ("card/new", 4):
        album.put(f"{name}-again.jpg", album.put(f"{name}.jpg", scene(seed)).read_bytes())
    groups = album.likeness.json("dupes", card, "--against", kept)
    assert [relations(group, album.folder) for group in groups] == [
        {"library/1.jpg": "keep", "card/same.jpg": "same bytes"},
        {"library/2.jpg": "keep", "card/larger.jpg": "resized"},
    ]
    assert ["may be better" in group["why"] for group in groups] == [False, True]
    assert album.likeness.json("dupes", "--against", kept) == groups
    spare = album.likeness.run("dupes", card, "--against", kept, "--spare").stdout
    assert spare == f"{card}/same.jpg\n"
    assert [len(group["files"]) for group in album.likeness.json("dupes", card)] == [2]
    album.likeness.run("dupes", "--against", kept, "--spare", status=2)
    assert "itself" in album.likeness.run("dupes", kept, "--against", kept, status=2).stderr


def test_any_exact_copy_among_the_references_makes_a_file_spare(album):
    album.put("library/large.jpg", scene(1))
    small = album.put("library/small.jpg", scene(1).resize((240, 180)))
    copy = album.put("card/small.jpg", small.read_bytes())
    asked = "dupes", copy.parent, "--against", small.parent
    (spare,) = album.likeness.json(*asked, "--spare")
    assert (spare["name"], spare["keep"]) == (str(copy), str(small))


def test_a_squashed_copy_is_found(album):
    for n in range(6):
        album.put(f"{n}.jpg", scene(n, (240, 180)))
        album.put(f"{n}-square.jpg", scene(n, (240, 180)).resize((160, 160)))
    assert len(album.groups()) == 6


def test_a_dismissal_follows_content_until_it_is_restored(album):
    a = album.put("a.jpg", scene(1), exif=exif())
    b = album.put("b.jpg", scene(1).resize((240, 180)))
    assert len(album.groups()) == 1
    album.likeness.run("dupes", "--dismiss", a, b)
    b = b.rename(album.folder / "renamed.jpg")
    shutil.rmtree(album.likeness.directory / "cache")
    assert album.groups("--similar") == []
    album.put("a.jpg", scene(1), exif=exif(Artist="an editor wrote this"))
    album.likeness.index("--prune")
    assert album.groups() == []
    album.put("third.jpg", scene(1).resize((300, 225)))
    assert [len(group) for group in album.groups()] == [2]
    album.likeness.run("dupes", "--restore", b, a)
    assert [len(group) for group in album.groups()] == [3]


def test_identical_files_can_be_dismissed(album):
    a = album.put("a.jpg", scene(1))
    b = album.put("b.jpg", a.read_bytes())
    assert album.spare() == ["b.jpg"]
    album.likeness.run("dupes", "--dismiss", a, b)
    assert album.groups() == [] and album.spare() == []


def test_a_crowd_of_copies_takes_a_verdict_each_and_not_one_a_pair(album):
    photo = scene(1, (96, 72))
    content = album.put("first.jpg", photo).read_bytes()
    for n in range(5000):
        album.put(f"same/{n}.jpg", content)
    for n in range(200):
        album.put(f"near/{n}.jpg", grainy(photo, n))
    (group,) = album.dupes()
    assert len(group["files"]) == 5201
    (verdicts,) = album.likeness.directory.glob("cache/*verdicts*")
    assert verdicts.stat().st_size / 40 < 3 * 200


def test_mistakes_are_explained(likeness, photos, stranger):
    def complaint(*args, status):
        return likeness.run("dupes", *args, status=status).stderr

    assert "likeness index" in complaint(status=1)
    likeness.index(photos, "--method", "moments")
    assert "index --method keypoints" in complaint(status=1)
    likeness.index("--method", "keypoints")
    one = photos / "000.jpg"
    assert "nowhere" in complaint(photos / "nowhere", status=1)
    assert "two files" in complaint("--dismiss", one, status=2)
    assert "two different files" in complaint("--dismiss", one, one, status=2)
    assert "not an indexed file" in complaint("--dismiss", one, stranger, status=1)
    assert "no other option" in complaint("--dismiss", "--spare", one, stranger, status=2)
    assert "no duplicates among 12 files" in complaint(status=0)


def test_the_filed_copy_is_kept_though_its_path_is_longer(album):
    content = album.put("2019-07-14 Temple of Copyists/a.jpg", scene(1)).read_bytes()
    strays = ["DCIM/a.jpg", "PhoneBackup/a.jpg", "a - Copy.jpg", "tmp2/a.jpg"]
    for name in *strays, "backup/a.jpg":
        album.put(name, content)
    album.put("backup/a.xmp", b"notes")
    assert sorted(album.spare()) == strays
    assert "backup" in album.dupes()[0]["why"]
