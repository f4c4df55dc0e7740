"""Files as people really have them, judged by the previews that `index` stores."""

import ctypes
import io
import os
import subprocess
import time
from pathlib import Path

import crafted
import numpy as np
import pytest
from conftest import PROGRAM, make_photo, path_of
from crafted import encode
from PIL import Image, ImageDraw, ImageOps

PHOTO = make_photo(5, (320, 240))
ORIENTATION = 0x112
PR_CAPBSET_DROP = 24


class Shelf:
    """A folder to fill, and what the last `index` made of it, by file name."""

    def __init__(self, likeness, folder):
        self.likeness, self.folder = likeness, folder
        folder.mkdir()

    def put(self, name, content, **options):
        if isinstance(content, bytes):
            (self.folder / name).write_bytes(content)
        else:
            content.save(self.folder / name, **options)

    def tool(self, command):
        subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)

    def index(self, *args, **options):
        self.report = self.likeness.index(self.folder, "--method", "moments", *args, **options)
        self.skipped = {path_of(s).name: s["reason"] for s in self.report["skipped"]}
        self.warnings = {path_of(w).name: w["reason"] for w in self.report["warnings"]}
        rows = self.likeness.sql(
            "SELECT name, jpeg, format, width, height"
            " FROM shown JOIN preview USING (item) JOIN item ON item.id = shown.item"
        )
        self.previews = {Path(row[0]).name: Image.open(io.BytesIO(row[1])) for row in rows}
        self.facts = {Path(row[0]).name: row[2:] for row in rows}

    def unlike(self, expected, names=None, tolerance=2.5):
        """Indexes, and returns the files whose preview is not `expected`, with what is wrong."""
        self.index()
        names = names or os.listdir(self.folder)
        gaps = {name: gap(self.previews[name], expected) for name in names if name in self.previews}
        return self.skipped | {name: size for name, size in gaps.items() if size > tolerance}


def gap(a, b):
    """The mean difference in levels, with JPEG's noise averaged away."""
    a, b = (np.asarray(i.convert("RGB").resize((16, 16), Image.Resampling.BOX)) for i in (a, b))
    return np.abs(a.astype(int) - b).mean()


def exif(orientation):
    tags = Image.Exif()
    tags[ORIENTATION] = orientation
    return tags.tobytes()


@pytest.fixture
def shelf(likeness, tmp_path):
    return Shelf(likeness, tmp_path / "shelf")


def test_every_format_is_known_by_content(shelf):
    shelf.put("a.png", PHOTO)
    for name in "jpeg", "webp", "gif", "tiff", "bmp":
        shelf.put(f"a.{name}", PHOTO)
    shelf.put("a.pnm", encode(PHOTO, "PPM"))
    for name in "heic", "avif", "jxl":
        shelf.tool(f"vips copy a.png a.{name}[Q=90,effort=1]")
    formats = {}
    for n, path in enumerate(sorted(shelf.folder.iterdir())):
        for name in f"{n}", f"{n}.JPG", f"{n}.txt", f"{n}.png[1]":
            shelf.put(name, path.read_bytes())
            formats[name] = (path.suffix[1:], 320, 240)
    assert shelf.unlike(PHOTO) == {}
    assert {name: shelf.facts[name] for name in formats} == formats
    assert shelf.warnings == {}


@pytest.mark.parametrize("width", [385, 801, 1602, 2565, 3203])
def test_every_scale_gives_the_same_picture(shelf, width):
    photo = PHOTO.resize((width, width * 3 // 4))
    for subsampling in 0, 1, 2:
        shelf.put(f"{subsampling}.jpg", photo, subsampling=subsampling)
    shelf.put("progressive.jpg", photo, progressive=True)
    shelf.put("coarse.jpg", photo, progressive=True, quality=40)
    shelf.put("a.tiff", photo)
    shelf.put("alpha.tiff", photo.convert("RGBA"))
    shelf.put("a.webp", photo, method=0, quality=90)
    assert shelf.unlike(PHOTO) == {}
    assert {preview.size for preview in shelf.previews.values()} <= {(384, 288), (384, 287)}
    assert {facts[1:] for facts in shelf.facts.values()} == {photo.size}


@pytest.mark.parametrize("orientation", range(10))
def test_orientation(shelf, orientation):
    for name in "a.jpg", "a.png", "a.webp":
        shelf.put(name, PHOTO, exif=exif(orientation), quality=95)
    shelf.put("a.tiff", PHOTO)
    shelf.tool(f"exiftool -overwrite_original -Orientation#={orientation} a.tiff")
    upright = ImageOps.exif_transpose(Image.open(shelf.folder / "a.jpg"))
    assert shelf.unlike(upright) == {}
    assert {facts[1:] for facts in shelf.facts.values()} == {upright.size}


@pytest.mark.parametrize("kind", ["heic", "avif"])
def test_heif_is_turned_exactly_once(shelf, kind):
    shelf.put("a.png", PHOTO)
    shelf.tool(f"vips copy a.png plain.{kind}[Q=90,effort=1]")
    shelf.tool(f"exiftool -Orientation#=6 -o exif.{kind} plain.{kind}")
    plain, tagged = ((shelf.folder / f"{name}.{kind}").read_bytes() for name in ("plain", "exif"))
    shelf.put("container", crafted.with_rotation_box(plain, 3))
    shelf.put("both", crafted.with_rotation_box(tagged, 3))
    shelf.put("idle-container", crafted.with_rotation_box(tagged, 0))
    turned = [f"exif.{kind}", "container", "both", "idle-container"]
    assert shelf.unlike(PHOTO.rotate(-90, expand=True), turned) == {}


@pytest.mark.parametrize("colour", ["black", "white"])
@pytest.mark.parametrize("kind", ["png", "webp", "gif", "tiff"])
def test_shapes_on_transparency_stay_different(shelf, colour, kind):
    for shape in "ellipse", "rectangle":
        mask, image = Image.new("L", (900, 900)), Image.new("RGB", (900, 900), colour)
        getattr(ImageDraw.Draw(mask), shape)((50, 50, 850, 850), fill=255)
        image.putalpha(mask)
        shelf.put(f"{shape}.{kind}", image)
    shelf.index()
    assert gap(*shelf.previews.values()) > 15


def test_opaque_alpha_changes_nothing(shelf):
    photo = PHOTO.resize((1600, 1200))
    shelf.put("rgb.png", photo, compress_level=1)
    shelf.put("rgba.png", photo.convert("RGBA"), compress_level=1)
    shelf.index()
    assert shelf.previews["rgb.png"].tobytes() == shelf.previews["rgba.png"].tobytes()


def test_hidden_colours_do_not_show(shelf):
    stripes = np.zeros((800, 800, 4), np.uint8)
    stripes[:, ::2], stripes[:, 1::2] = (0, 0, 255, 255), (255, 0, 0, 0)
    shelf.put("a.png", Image.fromarray(stripes))
    assert shelf.unlike(Image.new("RGB", (1, 1), (128, 128, 255))) == {}


def test_colour_spaces_match_their_twin(shelf):
    shelf.put("a.png", PHOTO)
    shelf.put("palette.png", PHOTO.quantize())
    shelf.put("bad-profile.jpg", PHOTO, icc_profile=b"junk" * 99)
    for name, space in {"p3": (crafted.P3, 2.2), "prophoto": (crafted.PROPHOTO, 1.8)}.items():
        image, profile = crafted.in_space(PHOTO, *space)
        assert gap(image, PHOTO) > 4
        shelf.put(f"{name}.jpg", image, icc_profile=profile, quality=95, subsampling=0)
        shelf.put(f"{name}.png", image, icc_profile=profile)
        shelf.tool(f"convert {name}.png -depth 16 {name}-16.tiff")
    for name in "cmyk.jpg", "cmyk.tiff":
        shelf.put(name, PHOTO.convert("CMYK"))
    shelf.tool("convert a.png -interlace PNG PNG48:16.png")
    shelf.tool("convert a.png -depth 16 16.ppm")
    shelf.tool("convert a.png -depth 10 10.ppm")
    shelf.tool("convert a.png -compress none text.ppm")
    shelf.tool("vips colourspace a.png lab.tiff lab")
    shelf.tool("vips colourspace a.png linear.tiff scrgb")
    assert shelf.unlike(PHOTO) == {}


def test_inks_follow_their_profile(shelf):
    printable = Image.blend(PHOTO, Image.new("RGB", PHOTO.size, "grey"), 0.6)
    shelf.put("a.png", printable)
    for name in "a.jpg[Q=95]", "a.tiff":
        shelf.tool(f"vips icc_transform a.png {name} cmyk --black-point-compensation")
    assert gap(Image.open(shelf.folder / "a.tiff"), printable) > 8
    assert shelf.unlike(printable, tolerance=4) == {}


def test_grey_matches_its_twin(shelf):
    grey = ImageOps.autocontrast(PHOTO.convert("L"))
    for name in "a.jpg", "a.png", "a.pgm", "a.bmp":
        shelf.put(name, grey)
    shelf.put("large.jpg", grey.resize((3200, 2400)))
    shelf.put("alpha.png", grey.convert("LA"))
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    shelf.put("16.png", deep)
    shelf.put("scan.tiff", deep, tiffinfo={271: "EPSON", 272: "Perfection"})
    shelf.put("float.tiff", Image.fromarray(np.asarray(grey, np.float32) / 255))
    assert shelf.unlike(grey) == {}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_pnm_as_typed(shelf, end):
    shelf.put("a.pgm", end.join(["P2", "# by hand", "2  2", "15", "5 5 ", "", "5\t5"]).encode())
    assert shelf.unlike(Image.new("L", (1, 1), 85)) == {}


def test_black_and_white(shelf):
    drawing = ImageOps.autocontrast(PHOTO.convert("L")).point(lambda v: 255 * (v > 128), "1")
    for name in "a.png", "a.pbm", "a.bmp":
        shelf.put(name, drawing)
    shelf.put("fax.tiff", drawing, compression="group4")
    shelf.tool("convert a.png -compress none text.pbm")
    assert shelf.unlike(drawing) == {}


@pytest.mark.parametrize("size", [(320, 240), (3200, 2400)])
def test_flawed_jpegs_are_indexed_with_a_warning(shelf, size):
    photo = PHOTO.resize(size)
    baseline, progressive = encode(photo, "JPEG"), encode(photo, "JPEG", progressive=True)
    tables, last_scan = baseline.index(b"\xff\xdb"), progressive.rindex(b"\xff\xda")
    shelf.put("cut.jpg", baseline[: len(baseline) * 99 // 100])
    shelf.put("cut-progressive.jpg", progressive[: len(progressive) * 9 // 10])
    shelf.put("junk.jpg", baseline[:tables] + b"junk" + baseline[tables:])
    shelf.put("bad-scan.jpg", progressive[:last_scan] + b"\xff\xda\0\3\x63")
    shelf.put("trailer.jpg", baseline + b"a motion photo's video" * 99)
    assert shelf.unlike(PHOTO, tolerance=4) == {}
    assert set(shelf.warnings) == {"cut.jpg", "cut-progressive.jpg", "junk.jpg", "bad-scan.jpg"}


def test_unreadable_files_are_skipped_with_a_reason(shelf):
    shelf.put("good.png", PHOTO)
    shelf.put("notes.txt", b"BMW, P1 and other words")
    shelf.put("empty.jpg", b"")
    shelf.put("page.jpg", b"<html>Not found</html>")
    shelf.put("head.jpg", encode(PHOTO, "JPEG")[:100])
    kinds = {"png": "PNG", "webp": "WebP", "gif": "GIF", "tiff": "TIFF", "bmp": "BMP"}
    for name in kinds:
        shelf.put(f"cut.{name}", encode(PHOTO, name)[:600])
    shelf.put("cut.ppm", encode(PHOTO, "PPM")[:600])
    shelf.put("mac.pgm", b"P2\r# comment\r1 1\r255\r7\r")
    shelf.put("cut.raf", b"FUJIFILMCCD-RAW " + bytes(99))
    (shelf.folder / "link.jpg").symlink_to("nowhere")
    os.mkfifo(shelf.folder / "pipe.jpg")
    shelf.index()
    assert set(shelf.previews) == {"good.png"}
    reasons = {f"cut.{name}": title for name, title in kinds.items()}
    reasons |= {"empty.jpg": "empty", "page.jpg": "not an image", "head.jpg": "JPEG"}
    reasons |= {"cut.ppm": "PNM", "cut.raf": "RAW", "link.jpg": "link", "pipe.jpg": "regular"}
    reasons["mac.pgm"] = "CR alone"
    assert set(shelf.skipped) == set(reasons)
    assert [why for name, why in shelf.skipped.items() if reasons[name] not in why] == []


def obey_permissions():
    """Takes from root the two capabilities that let it read anything."""
    for capability in 1, 2:
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, capability, 0, 0, 0)


def test_a_forbidden_file_is_read_once_it_is_allowed(shelf):
    shelf.put("a.jpg", PHOTO)
    (shelf.folder / "a.jpg").chmod(0)
    shelf.index(preexec_fn=obey_permissions)
    assert "Permission denied" in shelf.skipped["a.jpg"]
    (shelf.folder / "a.jpg").chmod(0o600)
    assert shelf.unlike(PHOTO) == {}


def use_decoder(shelf, script):
    """Puts a shell script in the decoder's place, and returns the file that counts its starts."""
    path = shelf.folder.with_name("decoder")
    path.write_text(f'#!/bin/sh\necho >> "$0.starts"\n{script}\n')
    path.chmod(0o700)
    shelf.likeness.env["LIKENESS_DECODER"] = str(path)
    return path.with_suffix(".starts")


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("ulimit -c 0; kill -SEGV $$", "crashed"),
        ("exec sleep 99", "did not finish in 1 s"),
        ("exec yes >&0", "senseless"),
    ],
)
def test_a_failing_decoder_costs_one_file_and_one_try(shelf, script, reason):
    shelf.put("a.png", PHOTO)
    shelf.put("b.jpg", PHOTO)
    starts = use_decoder(shelf, script)
    shelf.likeness.env["LIKENESS_DECODE_SECONDS"] = "1"
    time.sleep(0.05)  # a file written this instant is always read again
    shelf.index()
    assert reason in shelf.skipped["a.png"]
    assert set(shelf.previews) == {"b.jpg"}
    shelf.index()
    assert starts.read_text() == "\n"

    del shelf.likeness.env["LIKENESS_DECODER"], shelf.likeness.env["LIKENESS_DECODE_SECONDS"]
    assert shelf.unlike(PHOTO) == {}


def test_the_decoder_starts_again_after_a_crash(shelf):
    for seed in range(8):
        shelf.put(f"{seed}.png", make_photo(seed))
    real = PROGRAM.with_name("likeness-decoder")
    starts = use_decoder(shelf, f'ulimit -c 0; mkdir "$0.once" && kill -ABRT $$; exec "{real}"')
    shelf.index("--threads", 1)
    assert (len(shelf.skipped), len(shelf.previews)) == (1, 7)
    assert starts.read_text() == "\n\n"


def test_a_missing_decoder_is_not_held_against_the_file(shelf):
    shelf.put("a.png", PHOTO)
    starts = use_decoder(shelf, "")
    starts.with_suffix("").chmod(0o600)
    shelf.index()
    assert "cannot start the decoder" in shelf.skipped["a.png"]
    starts.with_suffix("").chmod(0o700)
    shelf.index()
    assert starts.exists()


def test_a_codec_that_is_not_installed_is_named(shelf):
    shelf.put("a.tiff", PHOTO)
    tiff = (shelf.folder / "a.tiff").read_bytes()
    compression = b"\x03\x01\x03\0\x01\0\0\0"
    shelf.put("jpeg2000.tiff", tiff.replace(compression + b"\x01\0", compression + b"\x98\x87"))
    shelf.index()
    assert "unsupported TIFF" in shelf.skipped["jpeg2000.tiff"]
    assert "ompression" in shelf.skipped["jpeg2000.tiff"]


def test_extreme_shapes(shelf):
    for kind in "jpg", "png":
        shelf.put(f"dot.{kind}", Image.new("RGB", (1, 1), "red"))
        shelf.put(f"line.{kind}", Image.new("RGB", (5000, 1), "red"))
        shelf.put(f"strip.{kind}", Image.new("L", (790, 36861), 99))
    shelf.put("huge.jpg", crafted.grey_jpeg(20000))
    shelf.put("heavy.jpg", encode(PHOTO, "JPEG") + bytes(65 << 20))
    shelf.index()
    sizes = {"dot": (1, 1), "line": (384, 1), "strip": (8, 384), "huge": (384, 384)}
    sizes["heavy"] = PHOTO.size
    for name in os.listdir(shelf.folder):
        assert shelf.previews[name].size == sizes[Path(name).stem]
    assert gap(shelf.previews["heavy.jpg"], PHOTO) < 2.5


def test_large_decodes_run_alone(shelf):
    for n in range(2):
        shelf.put(f"{n}.jpg", crafted.grey_jpeg(20000, progressive=True) + bytes(n))
    with shelf.likeness.start("index", shelf.folder) as run:
        peak = os.wait4(run.pid, 0)[2].ru_maxrss * 1024
    assert 1.2e9 < peak < 2e9
    assert shelf.unlike(Image.new("RGB", (1, 1), "grey")) == {}


def test_sizes_past_the_limits_are_refused(shelf):
    shelf.put("a.jpg", crafted.grey_jpeg(65000, filled=False))
    shelf.put("a.png", crafted.png_claiming(100000, 100000))
    shelf.put("progressive.jpg", crafted.grey_jpeg(30000, progressive=True, filled=False))
    shelf.index()
    assert "limit of 1000 megapixels" in shelf.skipped["a.jpg"]
    assert "limit of 1000 megapixels" in shelf.skipped["a.png"]
    assert "limit of 2 GB" in shelf.skipped["progressive.jpg"]


def test_raw_is_read_through_its_preview(shelf):
    sensor, preview = make_photo(1, (800, 600)), PHOTO.resize((640, 480))
    upright = preview.rotate(-90, expand=True)
    shelf.put("a.dng", crafted.dng(sensor, preview, orientation=6))
    shelf.put("already-turned.tif", crafted.dng(sensor, upright, orientation=6))
    assert shelf.unlike(upright) == {}
    assert set(shelf.facts.values()) == {("raw", 600, 800)}


def test_raw_without_a_useful_preview_is_developed(shelf):
    scene = PHOTO.resize((800, 600))
    scene.paste("white", (0, 0, 200, 200))  # so that automatic exposure changes nothing
    shelf.put("none.dng", crafted.dng(scene, orientation=8))
    shelf.put("tiny.dng", crafted.dng(scene, make_photo(1), orientation=8))
    assert shelf.unlike(scene.rotate(90, expand=True), tolerance=4) == {}
    assert set(shelf.facts.values()) == {("raw", 600, 800)}


def test_the_first_frame_stands_for_the_rest(shelf):
    rest = [make_photo(seed, PHOTO.size) for seed in (1, 2)]
    for kind in "gif", "webp", "png", "tiff":
        shelf.put(f"a.{kind}", PHOTO, save_all=True, append_images=rest)
    shelf.put("a.mpo", encode(PHOTO, "JPEG") + encode(rest[0], "JPEG"))
    assert shelf.unlike(PHOTO) == {}
