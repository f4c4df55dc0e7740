"""Search by example. Distances are worked out again, with SciPy, from the stored descriptors."""

import shutil

import numpy as np
import pytest
from conftest import Likeness, make_photo, make_photos, names
from scipy.spatial import distance

METRICS = {
    "l1": distance.cityblock,
    "l2": distance.euclidean,
    "linf": distance.chebyshev,
    "cosine": distance.cosine,
    "chi2": lambda x, y: np.sum((x - y)[x + y > 0] ** 2 / (x + y)[x + y > 0]) / 2,
    "intersection": lambda x, y: 1 - np.minimum(x, y).sum() / np.maximum(x, y).sum(),
    "hellinger": lambda x, y: distance.euclidean(np.sqrt(x), np.sqrt(y)) / np.sqrt(2),
}
PAIRS = [("edges", metric) for metric in METRICS] + [
    (method, metric)
    for method in ("look", "moments", "gabor", "shape")
    for metric in ("l1", "l2", "linf", "cosine")
]


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    return make_photos(tmp_path_factory.mktemp("album"), 80)


@pytest.fixture(scope="module")
def searcher(tmp_path_factory, album):
    """The program on an index of `album`, which no test changes."""
    likeness = Likeness(tmp_path_factory.mktemp("index"))
    likeness.index(album[0].parent)
    return likeness


def stored_vectors(likeness, method):
    ((table,),) = likeness.sql("SELECT id FROM method WHERE name = ?", method)
    rows = likeness.sql(f"SELECT name, data FROM shown JOIN descriptor_{table} USING (item)")
    return {name: np.frombuffer(data, np.float32).astype(float) for name, data in rows}


@pytest.mark.parametrize(("method", "metric"), PAIRS)
def test_both_routes_give_the_true_ranking(searcher, album, method, metric):
    vectors = stored_vectors(searcher, method)
    query = vectors.pop(str(album[0]))
    truth = {name: METRICS[metric](query, vector) for name, vector in vectors.items()}
    words = album[0], "--method", method, "--metric", metric

    everything = searcher.search(*words, "--via", "scan", "-k", 500)
    found = {hit["name"]: hit["distance"] for hit in everything}
    assert found == pytest.approx(truth, rel=1e-4, abs=1e-5)
    assert everything == sorted(everything, key=lambda hit: (hit["distance"], hit["name"]))
    scores = [hit["score"] for hit in everything]
    assert scores == sorted(scores, reverse=True)
    for k in 1, 10:
        assert searcher.search(*words, "--via", "auto", "-k", k) == everything[:k]


def test_the_defaults(searcher, album):
    (answer,) = searcher.json("search", album[0])
    assert (answer["query"], answer["method"]) == (str(album[0]), "look")
    assert len(answer["results"]) == 20
    (scan,) = searcher.json("search", album[0], "--via", "scan")
    assert 20 <= answer["examined"] <= scan["examined"]
    assert scan["examined"] in (len(album) - 1, len(album))


def test_an_example_from_outside_is_treated_as_the_collection_was(searcher, album, tmp_path):
    # Other bytes, so that it has to be decoded.
    (tmp_path / "twin.jpg").write_bytes(album[7].read_bytes() + b"\0")
    twin, *rest = searcher.search(tmp_path / "twin.jpg", "-k", 11)
    assert (twin["name"], twin["distance"]) == (str(album[7]), 0)
    assert rest == searcher.search(album[7], "-k", 10)


def test_a_scene_is_found_at_another_size(searcher, tmp_path):
    for seed in range(5):
        make_photo(seed, (400, 300)).save(tmp_path / "large.jpg")
        assert searcher.find(tmp_path / "large.jpg", "-k", 1) == [f"{seed:03}.jpg"]


@pytest.mark.parametrize("route", ["auto", "scan"])
def test_within_includes_its_bound(searcher, album, route):
    nearest = searcher.search(album[0])
    words = album[0], "--via", route, "--within"
    assert searcher.search(*words, nearest[4]["distance"]) == nearest[:5]
    assert searcher.search(*words, nearest[4]["distance"], "-k", 2) == nearest[:2]
    nothing = searcher.run("search", *words, 0)
    assert nothing.stdout == ""
    assert "no match" in nothing.stderr


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--method", "moments", "--metric", "chi2"], "never negative"),
        (["--method", "lok"], "look"),
        (["--metric", "l3"], "cosine"),
        (["--via", "fastest"], "scan"),
    ],
)
def test_a_choice_that_cannot_work_is_refused(searcher, album, words, advice):
    assert advice in searcher.run("search", album[0], *words, status=2).stderr


def test_a_mistyped_option_is_refused_before_indexing(likeness, photos):
    likeness.run("search", photos / "000.jpg", "--in", photos, "--metric", "l3", status=2)
    assert not likeness.directory.exists()


def test_a_bad_example_is_named(searcher, tmp_path):
    (tmp_path / "text.jpg").write_text("no picture")
    for example in tmp_path / "text.jpg", tmp_path / "absent.jpg":
        assert str(example) in searcher.run("search", example, status=1).stderr


def test_a_batch_answers_in_order_and_past_failures(searcher, album, tmp_path):
    queries = [*album[:30], tmp_path / "absent.jpg", *album[30:40]]
    (tmp_path / "list").write_text("".join(f"{query}\n" for query in queries))
    answers = searcher.json("search", "--queries", tmp_path / "list")
    assert [answer["query"] for answer in answers] == list(map(str, queries))
    assert [n for n, answer in enumerate(answers) if "error" in answer] == [30]
    assert answers[35]["results"] == searcher.search(queries[35])
    assert answers == searcher.json("search", "--queries", tmp_path / "list", "--threads", 1)
    assert "list:31: " in searcher.run("search", "--queries", tmp_path / "list").stderr


def test_copies_tie_by_name_and_only_the_example_is_left_out(likeness, photos):
    for name in "c.jpg", "a.jpg", "b.jpg":
        shutil.copy(photos / "000.jpg", photos / name)
    likeness.index(photos)
    (photos.parent / "link").symlink_to(photos)
    for example in "b.jpg", "../photos/./b.jpg", "../link/b.jpg":
        assert likeness.find(example, "-k", 3, cwd=photos) == ["000.jpg", "a.jpg", "c.jpg"]
    assert likeness.find(photos / "b.jpg", "-k", 2) == ["000.jpg", "a.jpg"]


def test_an_example_changed_since_indexing_is_read_again(indexed, photos):
    shutil.copy(photos / "005.jpg", photos / "000.jpg")
    hits = indexed.search(photos / "000.jpg")
    assert (names(hits)[0], hits[0]["distance"]) == ("005.jpg", 0)


def test_in_indexes_a_new_folder_and_filters_before_ranking(indexed, photos, tmp_path):
    # One folder's name begins with the other's.
    others = make_photos(tmp_path / "photo", 3, first_seed=50)
    words = "search", photos / "000.jpg", "--in", tmp_path / "photo", "-k", 3
    first, second = indexed.run(*words), indexed.run(*words)
    assert sorted(first.stdout.splitlines()) == list(map(str, others))
    assert "indexing it first" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")


def test_a_distance_does_not_depend_on_what_else_is_indexed(searcher, likeness, album):
    likeness.index(album[1])
    (alone,) = likeness.search(album[0])
    assert alone in searcher.search(album[0], "-k", 500)
