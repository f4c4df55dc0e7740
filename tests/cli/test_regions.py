"""Regions, the earth mover's distance against a linear program, bit vectors, and drawing."""

import hashlib

import numpy as np
import pytest
from conftest import Likeness, make_photo, make_photos, names
from PIL import Image
from scipy.optimize import linprog
from scipy.spatial import distance
from test_global_methods import arithmetic_scene

METHOD = "--method", "regions"
LAYOUT = np.dtype(
    [
        ("weights", "u2", 16),
        ("values", "u1", (14, 16)),
        ("region_bits", "u1", (16, 32)),
        ("image_bits", "u1", 128),
    ]
)
WHOLE, CAP = 1 << 15, 120


def stored(likeness):
    ((table,),) = likeness.sql("SELECT id FROM method WHERE name = 'regions'")
    rows = likeness.sql(f"SELECT name, data FROM shown JOIN descriptor_{table} USING (item)")
    return {name: np.frombuffer(data, LAYOUT)[0] for name, data in sorted(rows)}


def in_use(regions, field):
    return (regions[field].T if field == "values" else regions[field])[regions["weights"] > 0]


def linear_program(a, b):
    costs = distance.cdist(in_use(a, "values"), in_use(b, "values"), "cityblock").clip(max=CAP)
    m, n = costs.shape
    sums = np.vstack([np.kron(np.eye(m), np.ones(n)), np.kron(np.ones(m), np.eye(n))])
    weights = np.concatenate([in_use(a, "weights"), in_use(b, "weights")])
    return linprog(costs.ravel(), A_eq=sums, b_eq=weights).fun / WHOLE / CAP


def describe(likeness, folder, pixels):
    folder.mkdir()
    Image.fromarray(pixels.astype(np.uint8)).save(folder / "image.png")
    likeness.index(folder, *METHOD)
    (regions,) = stored(likeness).values()
    return regions


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    folder = tmp_path_factory.mktemp("album")
    return make_photos(folder / "many", 390) + make_photos(folder / "few", 10, first_seed=390)


@pytest.fixture(scope="module")
def searcher(tmp_path_factory, album):
    likeness = Likeness(tmp_path_factory.mktemp("index"))
    likeness.index(album[0].parents[1], *METHOD)
    return likeness


def test_values_and_weights_of_a_known_image(likeness, tmp_path):
    pixels = np.zeros((128, 128, 3))
    pixels[:32, 96:] = pixels[32:64, 112:] = 255
    regions = describe(likeness, tmp_path / "corner", pixels)
    areas = np.array([29, 3]) / 32
    assert in_use(regions, "weights") / WHOLE == pytest.approx(areas**0.5 / sum(areas**0.5), 1e-4)

    lightness, aspect, size, density, x, y = (
        100,
        np.log(1 / 2),
        np.log(1 / 8),
        3 / 4,
        43 / 48,
        5 / 24,
    )
    colour = [lightness - 50, -25, 0, 0, -30, 0, 0, -30, 0]
    box = [6 * aspect, 1.5 * (size + 2.5), 12 * (density - 0.6), 60 * (x - 0.5), 60 * (y - 0.5)]
    assert in_use(regions, "values")[1] - 128.0 == pytest.approx(colour + box, abs=0.501)


@pytest.mark.parametrize(
    ("shape", "block", "count"),
    [
        ((1, 1), 1, 1),
        ((16, 16), 8, 16),
        ((13, 13), 10, 16),
        ((1, 2), 128, 2),
        ((128, 128), 1, None),
    ],
)
def test_any_image_has_1_to_16_regions(likeness, tmp_path, shape, block, count):
    blocks = np.random.default_rng(3).integers(256, size=(*shape, 3))
    regions = describe(likeness, tmp_path / "blocks", blocks.repeat(block, 0).repeat(block, 1))
    assert regions["weights"].sum() == WHOLE
    assert count in (None, len(in_use(regions, "weights")))


@pytest.mark.parametrize(
    ("method", "pinned"),
    [("histogram", (1, "9a9c4d091f316116")), ("regions", (1, "5613297433a8783e"))],
)
def test_a_changed_descriptor_needs_a_new_version(likeness, tmp_path, method, pinned):
    (tmp_path / "scene").mkdir()
    Image.fromarray(arithmetic_scene()).save(tmp_path / "scene/image.png")
    likeness.index(tmp_path / "scene", "--method", method)
    ((table, version),) = likeness.sql("SELECT id, version FROM method")
    ((data,),) = likeness.sql(f"SELECT data FROM descriptor_{table}")
    assert (version, hashlib.sha256(data).hexdigest()[:16]) == pinned


def test_emd_is_the_optimum_of_the_linear_program(searcher, album):
    regions = stored(searcher)
    for answer in searcher.search_many(album[:8], "--via", "scan", "-k", 500):
        assert (answer["metric"], answer["examined"]) == ("emd", len(album))
        for hit in answer["results"][:10] + answer["results"][10::25]:
            expected = linear_program(regions[answer["query"]], regions[hit["name"]])
            assert hit["distance"] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("options", ["-k 1", "-k 10", "-k 500 --within 0.7"])
def test_auto_gives_the_answer_of_scan_for_less(searcher, album, options):
    scan, auto = (
        searcher.search_many(album[::4], *options.split(), "--via", via) for via in ("scan", "auto")
    )
    assert [a["results"] for a in auto] == [a["results"] for a in scan]
    assert np.mean([a["examined"] for a in auto]) < len(album) / 2


def test_region_bits_stand_in_for_the_distance_between_regions(searcher):
    images = list(stored(searcher).values())[:40]
    assert sum(images[0][part].nbytes for part in ("weights", "region_bits", "image_bits")) < 700
    values = np.concatenate([in_use(image, "values") for image in images])
    bits = np.unpackbits(np.concatenate([in_use(image, "region_bits") for image in images]), 1)
    spans = np.array([100, 50, 10, 140, 60, 15, 140, 60, 15, 30, 8, 10, 60, 60])
    chance = distance.pdist(values.clip(128 - spans / 2, 128 + spans / 2), "cityblock") / sum(spans)
    errors = distance.pdist(bits, "hamming") - (1 - (1 - 2 * chance) ** 3) / 2
    assert abs(errors.mean()) < 0.02 and errors.std() < 0.04


def test_bits_finds_most_neighbours_and_reports_true_distances(searcher, album):
    found = []
    scans = searcher.search_many(album[::8], "--via", "scan", "-k", 500)
    for scan, bits in zip(
        scans, searcher.search_many(album[::8], "--via", "bits", "-k", 10), strict=True
    ):
        assert len(bits["results"]) == 10 and 96 <= bits["examined"] < 120
        assert bits["results"] == [hit for hit in scan["results"] if hit in bits["results"]]
        found += [hit in bits["results"] for hit in scan["results"][:10]]
    assert np.mean(found) > 0.8


def test_bits_fills_a_long_or_filtered_list(searcher, album):
    for options in ("-k", 500), ("--in", album[-1].parent):
        words = album[0], *options, "--via"
        assert searcher.search(*words, "bits") == searcher.search(*words, "scan")


@pytest.mark.parametrize("route", ["scan", "auto", "bits"])
def test_a_larger_copy_is_found_first(searcher, tmp_path, route):
    make_photo(7, (800, 600)).save(tmp_path / "large.jpg")
    hits = searcher.search(tmp_path / "large.jpg", *METHOD, "--via", route, "-k", 1)
    assert names(hits) == ["007.jpg"]


def test_a_descriptor_cut_short_is_damage(likeness, photos):
    likeness.index(photos, *METHOD)
    ((table,),) = likeness.sql("SELECT id FROM method")
    likeness.sql(f"UPDATE descriptor_{table} SET data = substr(data, 1, 99)")
    assert "wrong size" in likeness.run("search", photos / "000.jpg", status=1).stderr


def test_drawing_outlines_and_fills_each_region(likeness, tmp_path):
    pixels = np.full((192, 256, 3), (200, 30, 30), np.uint8)
    pixels[:, 128:] = 90, 140, 250
    Image.fromarray(pixels).save(tmp_path / "flag.png")
    (report,) = likeness.json("regions", tmp_path / "flag.png", "-o", tmp_path / "drawn.png")
    assert report == {"output": str(tmp_path / "drawn.png"), "regions": 2}
    pixels[:, 127] = 0
    assert np.array_equal(Image.open(tmp_path / "drawn.png"), pixels)
    assert not likeness.directory.exists()


def test_drawing_never_spoils_a_photo(likeness, tmp_path):
    for name in "a.png", "b.jpg":
        make_photo(1).save(tmp_path / name)
    (tmp_path / "link.png").symlink_to("a.png")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for words, status, reason in [
        ("a.png -o link.png", 2, "is the image itself"),
        ("a.png -o b.jpg", 2, "must end in .png"),
        ("a.png", 2, "--output"),
        ("a.png b.jpg -o new.png", 2, "one image"),
        ("gone.jpg -o a.png", 1, "gone.jpg"),
        ("a.png -o nowhere/new.png", 1, "cannot write nowhere/new.png"),
    ]:
        assert reason in likeness.run("regions", *words.split(), status=status, cwd=tmp_path).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
