"""Line drawings and rough paintings, as people really make them."""

import shutil

import numpy as np
import pytest
from conftest import Likeness, make_photo, make_photos, names
from PIL import Image, ImageCms, ImageDraw, ImageFilter, ImageOps

SHAPES = {
    "triangle": [(0, 1), (0.5, 0), (1, 1)],
    "diamond": [(0, 0.5), (0.5, 0), (1, 0.5), (0.5, 1)],
    "boot": [(0.5, 0), (1, 0), (1, 1), (0, 1), (0, 0.7), (0.5, 0.6)],
    "house": [(0, 1), (0, 0.4), (0.5, 0), (1, 0.4), (1, 1)],
    "hourglass": [(0, 0), (1, 0), (0, 1), (1, 1)],
}
SUNS = {"sun-left": 0.25, "sun-right": 0.75}
CANVAS = 400, 300
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def corners(shape, left, top, side, lean=0.0):
    return [(left + side * (x + lean * y), top + side * y) for x, y in SHAPES[shape]]


def sun(name):
    x = SUNS[name] * CANVAS[0]
    return x - 50, 50, x + 50, 150


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    make_photos(folder, 30)
    for shape in SHAPES:
        picture = Image.new("RGB", CANVAS, "beige")
        ImageDraw.Draw(picture).polygon(corners(shape, 80, 30, 240), "maroon")
        picture.save(folder / f"{shape}.jpg")
    for name in SUNS:
        picture = Image.new("RGB", CANVAS, "navy")
        pen = ImageDraw.Draw(picture)
        pen.rectangle((8, 8, CANVAS[0] - 8, CANVAS[1] - 8), "royalblue")
        pen.ellipse(sun(name), "yellow")
        picture.save(folder / f"{name}.jpg")
    return folder


@pytest.fixture(scope="module")
def searcher(tmp_path_factory, folder):
    likeness = Likeness(tmp_path_factory.mktemp("index"))
    likeness.index(folder, "--method", "look,paint,outline")
    return likeness


@pytest.fixture
def ask(searcher, tmp_path):
    """The method that a sketch is given to, and the names that it finds."""

    def run(sketch, *words):
        sketch.save(tmp_path / "sketch.png")
        (answer,) = searcher.json("search", "--sketch", tmp_path / "sketch.png", *words)
        return answer["method"], names(answer["results"])

    return run


def drawing(shape, paper="white", pen="black", width=3, place=(80, 30, 240)):
    page = Image.new("RGBA", CANVAS, paper)
    points = corners(shape, *place)
    ImageDraw.Draw(page).line([*points, points[0]], pen, width)
    return page


def photographed(page):
    """Lit from one side, grainy and a little out of focus."""
    pixels = np.asarray(page.convert("RGB").filter(ImageFilter.GaussianBlur(1)), float)
    pixels *= np.linspace(0.5, 0.9, page.width)[:, None] * (1, 0.95, 0.85)
    pixels += np.random.default_rng(0).normal(0, 3, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


HANDS = {
    "ink": drawing,
    "pencil": lambda shape: drawing(shape, pen="#bbb", width=1),
    "marker": lambda shape: drawing(shape, pen="blue", width=12),
    "chalk": lambda shape: drawing(shape, "#123322", "white"),
    "black on nothing": lambda shape: drawing(shape, (0, 0, 0, 0)),
    "white on nothing": lambda shape: drawing(shape, (0, 0, 0, 0), "white"),
    "grey on nothing": lambda shape: drawing(shape, (0, 0, 0, 0), "grey"),
    "small, in a corner": lambda shape: drawing(shape, width=2, place=(300, 200, 80)),
    "askew": lambda shape: drawing(shape, place=(60, 30, 240, 0.2)),
    "photographed": lambda shape: photographed(drawing(shape)),
}


@pytest.mark.parametrize("hand", HANDS)
def test_a_line_drawing_finds_its_shape(ask, hand):
    for shape in "boot", "house":
        method, found = ask(HANDS[hand](shape))
        assert (method, found[0]) == ("outline", f"{shape}.jpg")


@pytest.mark.parametrize("name", SUNS)
def test_the_place_on_the_page_tells_scenes_apart(ask, name):
    page = Image.new("RGB", CANVAS, "white")
    ImageDraw.Draw(page).ellipse(sun(name), outline="black", width=3)
    assert next(found for found in ask(page)[1] if found.startswith("sun")) == f"{name}.jpg"


@pytest.mark.parametrize("seed", range(4))
def test_a_rough_painting_finds_its_photo(ask, seed):
    shifted = make_photo(seed, CANVAS).crop((25, 0, 400, 280))
    method, found = ask(shifted.filter(ImageFilter.GaussianBlur(8)).quantize(6))
    assert (method, found[0]) == ("paint", f"{seed:03}.jpg")


def test_brush_strokes_over_a_pale_ground_are_a_painting(ask):
    canvas = drawing("boot", pen="saddlebrown", width=14)
    ImageDraw.Draw(canvas).rectangle((0, 280, *CANVAS), "tan")
    assert ask(canvas)[0] == "paint"


@pytest.mark.parametrize("name", SUNS)
def test_transparency_means_anything(ask, name):
    answers = []
    for hidden in (0, 0, 0, 0), (255, 0, 0, 0):
        canvas = Image.new("RGBA", CANVAS, hidden)
        ImageDraw.Draw(canvas).ellipse(sun(name), "yellow")
        answers.append(ask(canvas))
    assert answers[0] == answers[1]
    method, found = answers[0]
    assert (method, found[0]) == ("paint", f"{name}.jpg")


def sideways(picture):
    exif = Image.Exif()
    exif[0x0112] = 6
    return picture.transpose(Image.Transpose.ROTATE_90), {"exif": exif}


SAVINGS = {
    "alpha": lambda picture: (picture, {}),
    "colour": lambda picture: (picture.convert("RGB"), {}),
    "grey": lambda picture: (picture.convert("L"), {}),
    "grey and alpha": lambda picture: (picture.convert("LA"), {}),
    "one bit": lambda picture: (picture.convert("1"), {}),
    "palette": lambda picture: (picture.quantize(16), {}),
    "profile": lambda picture: (picture, {"icc_profile": SRGB}),
    "sideways": sideways,
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_png_needs_no_decoder_and_reads_as_there(searcher, tmp_path, saving):
    picture = make_photo(3).convert("RGBA")
    picture.putalpha(Image.linear_gradient("L").resize(picture.size))
    picture, options = SAVINGS[saving](picture)
    picture.save(tmp_path / "a.png", **options)
    twin = ImageOps.exif_transpose(Image.open(tmp_path / "a.png")).convert("RGBA")
    twin.save(tmp_path / "a.webp", lossless=True, exact=True)
    words = "--method", "paint", "-k", 5, "--sketch"
    alone = searcher.env | {"LIKENESS_DECODER": "/bin/false"}
    found = searcher.search(*words, tmp_path / "a.png", env=alone)
    assert found == searcher.search(*words, tmp_path / "a.webp")


def test_a_damaged_png_is_named(searcher, tmp_path):
    make_photo(3).save(tmp_path / "a.png")
    (tmp_path / "a.png").write_bytes((tmp_path / "a.png").read_bytes()[:40])
    assert "a.png" in searcher.run("search", "--sketch", tmp_path / "a.png", status=1).stderr


def test_the_method_can_be_chosen(ask):
    assert ask(drawing("boot"), "--method", "paint")[0] == "paint"
    assert ask(drawing("boot"), "--method", "outline+paint")[0] == "outline+paint"
    assert ask(drawing("boot"), "--method", "look")[0] == "outline"


@pytest.mark.parametrize("size", [(1, 1), (2, 900), (900, 2)])
def test_any_size_is_a_sketch(ask, size):
    speckled = Image.frombytes("L", size, np.random.default_rng(0).bytes(size[0] * size[1]))
    assert len(ask(speckled)[1]) == 20


@pytest.mark.parametrize(
    ("paper", "words", "advice"),
    [
        ((0, 0, 0, 0), [], "transparent all over"),
        ("white", ["--method", "outline"], "no lines"),
        ("white", ["--rerank", "geometry"], "needs an example"),
    ],
)
def test_a_sketch_that_cannot_work_is_refused(searcher, tmp_path, paper, words, advice):
    Image.new("RGBA", CANVAS, paper).save(tmp_path / "blank.png")
    done = searcher.run("search", "--sketch", tmp_path / "blank.png", *words, status=None)
    assert done.returncode
    assert advice in done.stderr


def test_a_missing_method_is_named(likeness, photos):
    likeness.index(photos, "--method", "look")
    for words, method in (["--sketch", photos / "000.jpg"], "paint"), (["--color", "red"], "hist"):
        assert f"index --method {method}" in likeness.run("search", *words, status=1).stderr


def test_an_indexed_sketch_is_left_out_but_not_its_copy(likeness, photos):
    shutil.copy(photos / "000.jpg", photos / "copy.jpg")
    likeness.index(photos, "--method", "paint")
    found = likeness.find("--sketch", photos / "000.jpg")
    assert found[0] == "copy.jpg"
    assert "000.jpg" not in found
