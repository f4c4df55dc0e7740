"""Collections large enough for slabs and for --via fast."""

import shutil

import numpy as np
import pytest
from conftest import Likeness
from scipy.spatial.distance import cdist

METRICS = {"l1": "cityblock", "l2": "euclidean", "cosine": "cosine"}
ROWS = 2200  # two slabs and a part


def take(likeness, matrix, *args):
    file = likeness.directory.with_name("v.npy")
    np.save(file, np.float32(matrix))
    likeness.run("import", file, *args)


def ask(likeness, queries, *args):
    file = likeness.directory.with_name("queries.npy")
    np.save(file, np.float32(queries))
    return likeness.json("search", "--vectors", file, "-m", "v", *args)


def hits(answers):
    return [answer["results"] for answer in answers]


def altered(matrix, where, values):
    matrix[where] = values
    return matrix


AWKWARD = {
    "normal": lambda m, rng: m,
    "wild rows": lambda m, rng: altered(m, slice(None, None, 97), m[::97] * 1e6),
    "heavy tails": lambda m, rng: rng.standard_cauchy(m.shape),
    "constant columns": lambda m, rng: altered(m, (slice(None), slice(None, None, 2)), 7),
    "one wide column": lambda m, rng: altered(m, (slice(None), 0), m[:, 0] * 1e4),
    "far from zero": lambda m, rng: m + 1e5,
    "ties": lambda m, rng: np.sign(m) * (abs(m) > 1.5),
    "copies": lambda m, rng: m[rng.integers(30, size=len(m))],
    "all alike": lambda m, rng: np.ones_like(m),
    "zero vectors": lambda m, rng: m * (rng.random((len(m), 1)) < 0.7),
    "every length": lambda m, rng: m * 10 ** rng.uniform(-30, 14, (len(m), 1)),
    "tiny": lambda m, rng: m * 1e-22,
    "sorted": lambda m, rng: m + np.linspace(300, 0, len(m))[:, None],
}


@pytest.mark.parametrize("seed, kind", enumerate(AWKWARD))
def test_auto_is_scan_on_awkward_data(likeness, seed, kind):
    rng = np.random.default_rng(seed)
    width = [3, 16, 21, 50][seed % 4]
    matrix = AWKWARD[kind](rng.standard_normal((ROWS + 4, width)), rng)
    strays = [np.zeros(width), -matrix[5], rng.standard_normal(width) * 1e3]
    queries = np.vstack([matrix[-7:], *strays])
    take(likeness, matrix[:ROWS])
    for metric in METRICS:
        options = "--metric", metric, "-k", rng.choice([1, 10, 70])
        right = hits(ask(likeness, queries, *options, "--via", "scan"))
        assert hits(ask(likeness, queries, *options)) == right
        assert hits(ask(likeness, queries[2:4], *options)) == right[2:4]


def embeddings(rows, seed):
    """Overlapping clusters with a falling spectrum."""
    centres = np.random.default_rng(0).standard_normal((300, 40))
    rng = np.random.default_rng(seed)
    points = centres[rng.integers(300, size=rows)] + rng.standard_normal((rows, 40))
    return points / np.sqrt(np.arange(1, 41))


BASE, QUERIES = embeddings(6000, 1), embeddings(300, 2)


def recall(answers, base, queries, metric="l2", k=10):
    right = cdist(queries, base, METRICS[metric]).argsort()[:, :k]
    found = [{int(hit["name"]) for hit in results} for results in hits(answers)]
    assert {len(names) for names in found} == {k}
    return np.mean([len(names & set(row)) for names, row in zip(found, right, strict=True)]) / k


FAST = "--via", "fast", "--metric", "l2", "-k", 10


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    likeness = Likeness(tmp_path_factory.mktemp("large") / "index")
    take(likeness, BASE)
    ask(likeness, QUERIES[:1], *FAST)
    return likeness


@pytest.fixture
def own(large, likeness):
    """A copy, with its cache, to change."""
    shutil.copytree(large.directory, likeness.directory, dirs_exist_ok=True)
    return likeness


@pytest.mark.parametrize("metric", METRICS)
def test_auto_examines_few(large, metric):
    answers = ask(large, QUERIES, "--metric", metric, "-k", 10)
    assert recall(answers, BASE, QUERIES, metric) == 1
    assert np.mean([answer["examined"] for answer in answers]) < 40


@pytest.mark.parametrize("metric", METRICS)
def test_auto_within_a_distance(large, metric):
    radius = np.median(np.sort(cdist(QUERIES[:9], BASE, METRICS[metric]))[:, 5])
    options = QUERIES[:9], "--metric", metric, "--within", radius
    assert hits(ask(large, *options)) == hits(ask(large, *options, "--via", "scan"))


@pytest.mark.parametrize("metric, k", [("l2", 10), ("l2", 1), ("cosine", 10), ("l1", 10)])
def test_recall_is_a_floor(large, metric, k):
    options = "--via", "fast", "--metric", metric, "-k", k, "--recall"
    reached = {
        floor: recall(ask(large, QUERIES, *options, floor), BASE, QUERIES, metric, k)
        for floor in (0.7, 0.95, 1)
    }
    assert 0.7 <= reached[0.7] < 1 and reached[0.95] >= 0.95 and reached[1] == 1


def test_fast_shows_true_distances_on_any_threads(large):
    answers = ask(large, QUERIES, *FAST)
    assert ask(large, QUERIES, *FAST, "--threads", 1) == answers
    assert ask(large, QUERIES[:1], *FAST) == answers[:1]
    for query, results in zip(QUERIES, hits(answers), strict=True):
        true = np.linalg.norm(BASE[[int(hit["name"]) for hit in results]] - query, axis=1)
        assert [hit["distance"] for hit in results] == pytest.approx(true, rel=1e-5)


@pytest.mark.parametrize("route", ["auto", "fast"])
def test_a_row_is_left_out_of_its_own_results(large, route):
    (answer,) = large.json("search", 17, "-m", "v", *FAST, "--via", route)
    assert len(answer["results"]) == 10 and "17" not in [hit["name"] for hit in answer["results"]]


@pytest.mark.parametrize("shown", ["id % 50 != 0", "id % 3 = 0", "id % 2000 = 0"])
def test_filters_lose_no_results(own, shown):
    own.sql(f"INSERT INTO category SELECT 'x', id, 'x', 0, 0, 1 FROM item WHERE {shown}")
    options = QUERIES[:60], "--category", "x", *FAST, "--via"
    right, exact, fast = (hits(ask(own, *options, route)) for route in ("scan", "auto", "fast"))
    assert exact == right and list(map(len, fast)) == list(map(len, right))
    found = [hit in wanted for hits, wanted in zip(fast, right, strict=True) for hit in hits]
    assert np.mean(found) >= 0.95


def test_new_rows_are_found_without_starting_over(own):
    ask(own, QUERIES[:1], "--metric", "l2")
    files = [own.directory / f"cache/v.{name}.lkc" for name in ("fast.frame", "l2.slabs")]
    inodes, base = [file.stat().st_ino for file in files], BASE
    for seed, count in enumerate([20, 300], 3):
        added = embeddings(count, seed)
        take(own, added, "--append")
        base = np.vstack([base, added])
        for route in "auto", "fast":
            answers = ask(own, added, *FAST, "--via", route)
            assert recall(answers, base, added) >= (1 if route == "auto" else 0.95)
            firsts = [int(results[0]["name"]) for results in hits(answers)]
            assert firsts == list(range(len(base) - count, len(base)))
    assert [file.stat().st_ino for file in files] == inodes


def test_a_damaged_cache_changes_no_answer(own):
    before = [ask(own, QUERIES, *FAST, "--via", route) for route in ("auto", "fast")]
    for file in (own.directory / "cache").iterdir():
        data = bytearray(file.read_bytes())
        data[100::50] = bytes(byte ^ 64 for byte in data[100::50])
        file.write_bytes(data)
    assert [ask(own, QUERIES, *FAST, "--via", route) for route in ("auto", "fast")] == before


def test_fast_needs_no_cache_folder(own):
    before = ask(own, QUERIES, *FAST)
    shutil.rmtree(own.directory / "cache")
    (own.directory / "cache").touch()
    assert ask(own, QUERIES, *FAST) == before


@pytest.mark.parametrize("kind", ["zero vectors", "copies", "all alike", "every length"])
def test_fast_keeps_its_floor_on_awkward_data(likeness, kind):
    rng = np.random.default_rng(0)
    matrix = AWKWARD[kind](rng.standard_normal((ROWS + 40, 8)), rng)
    take(likeness, matrix[:ROWS])
    options = matrix[ROWS:], *FAST, "--metric", "cosine", "--via"
    right, fast = (hits(ask(likeness, *options, route)) for route in ("scan", "fast"))
    pairs = zip(fast, right, strict=True)
    near = [hit["distance"] <= wanted[-1]["distance"] for hits, wanted in pairs for hit in hits]
    assert len(near) == 400 and np.mean(near) >= 0.95


@pytest.mark.parametrize(
    "options, cause",
    [("--recall 0.9", "--via fast"), *((f"--via fast --recall {r}", "0.95") for r in (0, 95))],
)
def test_a_wrong_recall_is_refused(large, options, cause):
    assert cause in large.run("search", 17, "-m", "v", *options.split(), status=2).stderr
