"""The descriptors of look, moments, gabor, edges and shape, against NumPy and SciPy."""

import hashlib
import itertools
import re

import numpy as np
import pytest
from conftest import ROOT, Likeness, make_photo, make_photos
from numpy.testing import assert_allclose
from PIL import Image, ImageDraw, ImageEnhance, ImageOps
from scipy import ndimage, signal

SIDE = 128
METHODS = ["look", "moments", "gabor", "edges", "shape"]

# A change to a descriptor needs a new version, or indexes would mix the old with the new.
PINNED = {
    "look": (1, "eb6d94b06d41493d"),
    "moments": (1, "600df2322cae68dc"),
    "gabor": (1, "bcfc263c944e26e0"),
    "edges": (1, "fcde84c261230fdb"),
    "shape": (1, "bab5cb06054a78fa"),
}


def noisy_scene():
    noise = np.random.default_rng(1).normal(0, 1, (SIDE, SIDE, 3)) * np.arange(SIDE)[:, None] / 4
    return np.uint8(np.clip(make_photo(3, (SIDE, SIDE)) + noise, 0, 255))


def arithmetic_scene():
    """The same pixels whatever the versions of NumPy and Pillow."""
    y, x, c = np.mgrid[:150, :200, :3]
    inside = (x - 90) ** 2 + 3 * (y - 70) ** 2 + x * y // 9 < 7000
    return np.uint8(np.where(inside, (x * x // 7 + x * y * (c + 1) // 50) % 256, 240))


def drawn(size, draw, colour="white"):
    image = Image.new("RGB", size, colour)
    draw(ImageDraw.Draw(image))
    return image


def dart():
    corners = [(20, 25), (110, 45), (45, 70), (35, 105)]
    return drawn((SIDE, SIDE), lambda d: d.polygon(corners, fill="navy"))


def images():
    y, x = np.mgrid[:SIDE, :SIDE]
    shrunk = Image.new("RGB", (384, 200), "white")
    shrunk.paste(dart().rotate(40, fillcolor="white").resize((190, 190)), (30, 5))
    return {
        "scene": Image.fromarray(noisy_scene()),
        "pinned": Image.fromarray(arithmetic_scene()),
        "disc": drawn((300, 200), lambda d: d.ellipse((120, 30, 260, 170), fill="red")),
        "oblong": drawn((SIDE, SIDE), lambda d: d.rectangle((20, 40, 99, 79), fill=0)),
        "dart": dart(),
        "moved dart": ImageOps.mirror(shrunk),
        "one pixel": Image.new("RGB", (1, 1), "teal"),
        "black": Image.new("RGB", (50, 40), "black"),
        "white": Image.new("RGB", (50, 40), "white"),
        "blue": Image.new("RGB", (50, 40), "blue"),
        "row": make_photo(1, (3000, 1)),
        "column": make_photo(2, (1, 3000)),
        "checks": Image.fromarray(np.uint8((x + y) % 2 * 255)),
        "stripes": Image.fromarray(np.uint8(x // 2 % 2 * 255)),
        "speck": drawn((SIDE, SIDE), lambda d: d.point((60, 60), fill=0)),
    }


@pytest.fixture(scope="module")
def described(tmp_path_factory):
    """For each method, its "version" and the vector of each image."""
    folder = tmp_path_factory.mktemp("images")
    for name, image in images().items():
        image.save(folder / f"{name}.png")
    likeness = Likeness(tmp_path_factory.mktemp("state") / "index")
    likeness.index(folder, "--method", ",".join(METHODS))
    found = {}
    for number, method, version in likeness.sql("SELECT id, name, version FROM method"):
        rows = likeness.sql(f"SELECT path, d.* FROM file JOIN descriptor_{number} d USING (item)")
        found[method] = {row[0][:-4].strip("/"): np.frombuffer(row[-1], "<f4") for row in rows}
        found[method]["version"] = version
    return found


@pytest.fixture(scope="module")
def luv():
    """The planes of the noisy scene."""
    rgb = noisy_scene() / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    matrix = np.array(
        [
            [0.4124564, 0.3575761, 0.1804375],
            [0.2126729, 0.7151522, 0.0721750],
            [0.0193339, 0.1191920, 0.9503041],
        ]
    )

    def chromaticity(x, y, z):
        return np.array([4 * x, 9 * y]) / (x + 15 * y + 3 * z + 1e-30)

    x, y, z = np.moveaxis(linear @ matrix.T, 2, 0)
    light = np.where(y > (6 / 29) ** 3, 116 * np.cbrt(y) - 16, (29 / 3) ** 3 * y)
    white = chromaticity(*matrix.sum(axis=1))[:, None, None]
    return np.array([light, *(13 * light * (chromaticity(x, y, z) - white))])


def cells(plane, count):
    bounds = list(itertools.pairwise(np.arange(count + 1) * SIDE // count))
    return [plane[top:bottom, left:right] for top, bottom in bounds for left, right in bounds]


def gradient(light):
    """Lengths, and directions in turns."""
    blurred = ndimage.convolve(np.pad(light, 2, "edge"), np.outer([1, 2, 1], [1, 2, 1]) / 16)
    dx, dy = (ndimage.sobel(blurred, axis)[2:-2, 2:-2] / 8 for axis in (1, 0))
    return np.hypot(dx, dy), np.arctan2(dy, dx) / (2 * np.pi) % 1


def circular_shares(turns, bins):
    gap = (turns[..., None] * bins - np.arange(bins) + bins / 2) % bins - bins / 2
    return np.maximum(0, 1 - abs(gap))


def test_moments(described, luv):
    grid = [cell for plane in luv for cell in cells(plane, 5)]
    mean, deviation, skew = described["moments"]["scene"].reshape(-1, 3).T
    assert_allclose(mean, [cell.mean() for cell in grid], atol=0.01)
    assert_allclose(deviation, [cell.std() for cell in grid], atol=0.01)
    third = [((cell - cell.mean()) ** 3).mean() for cell in grid]
    assert_allclose(skew**3, third, rtol=1e-3, atol=0.1)


def gabor_filter(angle):
    y, x = np.mgrid[-4:5, -4:5]
    envelope = np.exp(-(x**2 + y**2) / (2 * 1.6**2))
    envelope /= envelope.sum()
    phases = x * np.cos(angle), y * np.sin(angle)
    slow, fast = (np.exp(2j * np.pi * 0.4 * p) for p in sorted(phases, key=np.max))
    return envelope * slow * (fast - (envelope * fast).sum())


def test_gabor(described, luv):
    expected = []
    for step in 1, 2, 4, 8:
        plane = luv[0].reshape(SIDE // step, step, -1, step).mean(axis=(1, 3))
        for angle in np.radians(range(0, 180, 30)):
            response = signal.fftconvolve(np.pad(plane, 4, "edge"), gabor_filter(angle), "valid")
            expected += [abs(response).mean() / step, abs(response).std() / step]
    assert_allclose(described["gabor"]["scene"] ** 2, expected, rtol=1e-3)


def canny(length, turns):
    peaks = np.zeros(length.shape, bool)
    for axis, step in enumerate([(0, 1), (1, 1), (1, 0), (1, -1)]):
        before, after = (np.roll(length, sign * np.array(step), (0, 1)) for sign in (1, -1))
        peaks |= (np.round(8 * turns) % 4 == axis) & (length > before) & (length >= after)
    peaks = np.pad(peaks[1:-1, 1:-1], 1)
    strong, weak = peaks & (length >= 3), peaks & (length >= 1.5)
    return ndimage.binary_propagation(strong, np.ones((3, 3)), weak)


def test_edges(described, luv):
    length, turns = gradient(luv[0])
    points = canny(length, turns)
    expected = [*circular_shares(turns[points], 72).sum(axis=0), (~points).sum()]
    assert_allclose(described["edges"]["scene"] * SIDE**2, expected, atol=1.5)


def test_shape_pyramid(described, luv):
    length, turns = gradient(luv[0])
    votes = np.sqrt(length)[..., None] * circular_shares(2 * turns, 8)
    sums = [cell.sum(axis=(0, 1)) for count in (4, 2, 1) for cell in cells(votes, count)]
    assert_allclose(described["shape"]["scene"][:-7], np.sqrt(sums).ravel() / SIDE, rtol=1e-3)


def hu_roots(mask):
    y, x = (axis - axis.mean() for axis in np.nonzero(mask))

    def eta(p, q):
        return (x**p * y**q).sum() / len(x) ** (1 + (p + q) / 2)

    a, b = eta(3, 0) + eta(1, 2), eta(2, 1) + eta(0, 3)
    c, d = eta(3, 0) - 3 * eta(1, 2), 3 * eta(2, 1) - eta(0, 3)
    hu = [
        eta(2, 0) + eta(0, 2),
        (eta(2, 0) - eta(0, 2)) ** 2 + 4 * eta(1, 1) ** 2,
        c**2 + d**2,
        a**2 + b**2,
        c * a * (a**2 - 3 * b**2) + d * b * (3 * a**2 - b**2),
        (eta(2, 0) - eta(0, 2)) * (a**2 - b**2) + 4 * eta(1, 1) * a * b,
        d * a * (a**2 - 3 * b**2) - c * b * (3 * a**2 - b**2),
    ]
    return np.abs(hu) ** (1 / np.array([1, 2, 2, 2, 4, 3, 4]))


def test_silhouettes(described):
    def invariants(name):
        bounded = described["shape"][name][-7:]
        return bounded / (1 - bounded)

    assert_allclose(invariants("disc"), [1 / (2 * np.pi), 0, 0, 0, 0, 0, 0], atol=0.003)
    assert_allclose(invariants("oblong"), [2.5 / 12, 1.5 / 12, 0, 0, 0, 0, 0], atol=0.001)
    assert_allclose(invariants("dart"), hu_roots(np.array(dart())[..., 0] < 128), rtol=1e-4)
    assert_allclose(invariants("moved dart"), invariants("dart"), atol=0.015)
    for name in "scene", "white", "speck":
        assert not invariants(name).any()


def palette_blocks(luv):
    places = np.array([(luv[0] + 1) / 102, *(0.5 + 0.5 * luv[1:] / (abs(luv[1:]) + 25))])
    for part, tints in (places, 7), (places[:, 32:96, 32:96], 5):
        shares = [
            np.maximum(0, 1 - abs(np.clip(p.reshape(-1, 1) * n - 0.5, 0, n - 1) - np.arange(n)))
            for p, n in zip(part[:, ::2, ::2], (3, tints, tints), strict=True)
        ]
        yield np.cbrt(np.einsum("pi,pj,pk->ijk", *shares) / len(shares[0]))
    labels = np.tensordot([25, 5, 1], np.int64(places * np.array([3, 5, 5])[:, None, None]), 1)
    pairs = sum(np.bincount(a[2:][a[2:] == a[:-2]], minlength=75) for a in (labels, labels.T))
    yield np.sqrt(2 * pairs / (4 * (np.bincount(labels.ravel(), minlength=75) + 8)))


def pattern_block(light):
    ring = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
    codes = sum((np.roll(light, -np.array(s), (0, 1)) > light + 2) << n for n, s in enumerate(ring))
    shares = np.bincount(np.pad(codes[1:-1, 1:-1], 1).ravel(), minlength=256) / SIDE**2
    uniform = np.array([bool(re.fullmatch("0*1*0*|1*0*1*", f"{c:08b}")) for c in range(256)])
    return np.sqrt([*shares[uniform], shares[~uniform].sum()])


def test_look(described, luv):
    layout = np.reshape([[(c.mean(), c.std()) for c in cells(p, 4)] for p in luv], (3, 4, 4, 2))
    outlines = described["shape"]["scene"][:128].reshape(4, 4, 8)
    blocks = [
        *palette_blocks(luv),
        (layout + layout[:, :, ::-1])[:, :, :2],
        (outlines + outlines[:, ::-1, -np.arange(8)])[:, :2],
        pattern_block(luv[0]),
        described["gabor"]["scene"],
    ]
    weights = np.array([1, 0.5, 0.5, 0.7, 0.6, 0.7, 0.5])
    tables = (ROOT / "src/feature/look_constants.c").read_text().split("\n    /*")[1:]
    expected = []
    for block, weight, table in zip(blocks, weights, tables, strict=True):
        constants = np.array(re.findall(r"(\S+)F,", table), float).reshape(-1, block.size)
        centred, axes = block.ravel() - constants[0], constants[1:]
        damped = centred - axes.T @ axes @ centred
        expected.extend(weight * damped / np.linalg.norm(damped))
    assert_allclose(described["look"]["scene"], expected / np.linalg.norm(weights), atol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_pinned(described, method):
    digest = hashlib.sha256(described[method]["pinned"].tobytes()).hexdigest()[:16]
    assert (described[method]["version"], digest) == PINNED[method]


@pytest.mark.parametrize("name", images())
def test_any_image_gives_sound_values(described, name):
    for method in METHODS:
        assert np.isfinite(described[method][name]).all()
    for method in "gabor", "edges", "shape":
        assert described[method][name].min() >= 0
    assert np.linalg.norm(described["look"][name]) == pytest.approx(1, abs=1e-5)
    assert described["edges"][name].sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("name", ["one pixel", "black", "white", "blue"])
def test_flat_images_have_no_texture(described, name):
    assert described["gabor"][name].max() < 0.01
    assert described["edges"][name][-1] == 1
    assert described["shape"][name].max() < 0.05


def test_look_finds_edited_photos(likeness, tmp_path):
    paths = make_photos(tmp_path / "photos", 30)
    likeness.index(tmp_path / "photos", "--method", "look")
    edits = [
        ImageOps.mirror,
        lambda photo: photo.resize((90, 90)),
        lambda photo: ImageOps.crop(photo, 8),
        lambda photo: ImageEnhance.Brightness(photo).enhance(0.85),
    ]
    for path, edit in zip(paths, edits * 2, strict=False):
        edit(Image.open(path)).save(tmp_path / "query.jpg", quality=60)
        assert likeness.find(tmp_path / "query.jpg", "-k", 1) == [path.name]
