"""The colour histogram, its quadratic form, and the routes that must never change its answers."""

import itertools

import numpy as np
import pytest
from conftest import Likeness, make_photo
from PIL import Image
from scipy.spatial import distance

METHOD = "--method", "histogram"


def similarities():
    shades = (2 * np.arange(6) + 1) * 128 // 6 / 255
    light = ((np.array(list(itertools.product(shades, repeat=3))) + 0.055) / 1.055) ** 2.4
    to_xyz = np.array(
        [
            [0.412456, 0.357576, 0.180437],
            [0.212673, 0.715152, 0.072175],
            [0.019334, 0.119192, 0.950304],
        ]
    )
    xyz = light @ to_xyz.T / to_xyz.sum(axis=1)
    x, y, z = np.where(xyz > 216 / 24389, np.cbrt(xyz), (xyz * 24389 / 27 + 16) / 116).T
    a, b = 500 * (x - y), 200 * (y - z)
    toning = 3.6 / np.sqrt(1 + np.hypot(a, b) / 10)
    colours = np.stack([116 * y - 16, a * toning, b * toning], axis=1)
    gaps = distance.cdist(colours, colours)
    return colours, 1 - gaps / gaps.max()


def histogram(path):
    bins = (np.asarray(Image.open(path), int) * 6 // 256) @ [36, 6, 1]
    return np.bincount(bins.ravel(), minlength=216) / bins.size


def awkward_pixels(rng):
    """Flat, a few colours in round shares (which tie), noise, or all but one pixel alike."""
    pixels = np.zeros((128, 128, 3), np.uint8)
    kind = rng.integers(4)
    if kind == 0:
        pixels[:] = rng.integers(256, size=3)
    elif kind == 1:
        pixels[:] = rng.choice([0, 128, 255], (4, 3)).repeat(32, axis=0)
    elif kind == 2:
        pixels[:] = rng.integers(rng.integers(1, 257, 3), size=(128, 3))
    else:
        pixels[:] = 255
        pixels[0, 0] = rng.integers(256, size=3)
    return pixels


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    """Lossless, and of the size at which histograms are taken."""
    folder, rng = tmp_path_factory.mktemp("album"), np.random.default_rng(0)
    for n in range(240):
        image = make_photo(n, (128, 128)) if n % 2 else Image.fromarray(awkward_pixels(rng))
        (folder / "ab"[n % 3 == 0]).mkdir(exist_ok=True)
        image.save(folder / "ab"[n % 3 == 0] / f"{n:03}.png", compress_level=1)
    return sorted(folder.glob("*/*.png"))


@pytest.fixture(scope="module")
def searcher(tmp_path_factory, album):
    likeness = Likeness(tmp_path_factory.mktemp("index"))
    likeness.index(album[0].parents[1], *METHOD)
    return likeness


def test_distance_is_the_root_of_the_quadratic_form(searcher, album):
    _, matrix = similarities()
    shares = {str(path): histogram(path) for path in album}
    for answer in searcher.search_many(album[:6], "-k", 500):
        assert answer["metric"] == "quadratic" and len(answer["results"]) == len(album) - 1
        for hit in answer["results"]:
            z = shares[answer["query"]] - shares[hit["name"]]
            assert hit["distance"] == pytest.approx(np.sqrt(z @ matrix @ z), rel=1e-3, abs=1e-6)


@pytest.mark.parametrize("route", ["bound", "auto"])
@pytest.mark.parametrize("limit", [1, 7, 50, 500])
@pytest.mark.parametrize("narrowing", ["", "--within 0", "--within 0.2", "--in {}"])
def test_exact_routes_never_change_an_answer(searcher, album, route, limit, narrowing):
    options = "-k", limit, *(word.format(album[-1].parent) for word in narrowing.split())
    queries = album[:: 1 + limit // 25]
    scan, ours = (searcher.search_many(queries, *options, "--via", via) for via in ("scan", route))
    assert [a["results"] for a in ours] == [a["results"] for a in scan]


def test_bound_examines_just_what_mean_colours_cannot_rule_out(searcher, album):
    colours, matrix = similarities()
    reduced = matrix[:-1, :-1] - matrix[:-1, -1:] - matrix[-1:, :-1] + 1
    shifted = colours[:-1] - colours[-1]
    weights = np.linalg.inv(shifted.T @ np.linalg.solve(reduced, shifted))
    items = {path.read_bytes(): histogram(path) @ colours for path in album}
    for query, answer in zip(
        album,
        searcher.search_many(album, "--within", 0.1, "-k", 500, "--via", "bound"),
        strict=True,
    ):
        bounds = distance.cdist(
            [items[query.read_bytes()]], list(items.values()), "mahalanobis", VI=weights
        )
        assert np.sum(bounds < 0.0999) <= answer["examined"] <= np.sum(bounds < 0.1001)


def test_a_similar_colour_is_nearer_than_a_different_one(likeness, tmp_path):
    (folder := tmp_path / "colours").mkdir()
    for colour in "red", "orange", "blue":
        Image.new("RGB", (9, 7), colour).save(folder / f"{colour}.png")
    likeness.index(folder, *METHOD)
    assert likeness.find(folder / "red.png") == ["orange.png", "blue.png"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("--method moments --metric quadratic", "needs the colour bins of the method histogram"),
        ("--method histogram --metric emd", "needs the sets of the method regions"),
        ("--method regions --metric l1", "needs vectors of one length"),
        ("--method histogram --metric l1 --via bound", "with the metric quadratic, not histogram"),
        ("--method moments --via bound", "serves only the method histogram"),
        ("--method histogram --via bits", "serves only the method regions"),
    ],
)
def test_what_does_not_suit_is_refused_with_the_reason(indexed, stranger, words, reason):
    assert reason in indexed.run("search", stranger, *words.split(), status=2).stderr
