"""The routes cluster and shell, and the upkeep of their trees."""

import json
import shutil
from statistics import mean

import numpy as np
import pytest
from conftest import Likeness, make_photos, names
from PIL import Image

COUNT = 400
ROUTES = ["cluster", "shell"]
EVERYTHING = "--via", "shell", "--c-same", "1e30", "--c-diff", "1e30", "--reach", "1e30"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    return make_photos(tmp_path_factory.mktemp("originals"), COUNT, size=(48, 32))


@pytest.fixture
def files(likeness, originals, tmp_path):
    """The photos of an index that has no clusters yet."""
    shutil.copytree(originals[0].parent, tmp_path / "photos")
    likeness.index(tmp_path / "photos", "--method", "moments")
    return sorted((tmp_path / "photos").iterdir())


def batch(likeness, queries, *args):
    listing = "".join(f"{query}\n" for query in queries)
    return likeness.json("search", "--queries", "-", *args, stdin=listing)


def results(likeness, queries, *args):
    return [answer["results"] for answer in batch(likeness, queries, *args)]


def clustering(likeness):
    (found,) = likeness.info()["methods"][0]["clusterings"]
    return found


def sheet(likeness):
    (path,) = (likeness.directory / "cache").glob("*clusters*")
    return path


def assert_trees_hold_all(likeness, queries):
    every = "-k", 2 * COUNT
    scanned = results(likeness, queries, "--via", "scan", *every)
    assert results(likeness, queries, *EVERYTHING, *every) == scanned


def test_shell_lies_between_cluster_and_scan(likeness, files):
    distance, examined = {}, {}
    for route in "scan", *ROUTES:
        answers = batch(likeness, files, "--via", route, "-k", 5)
        distance[route] = mean(hit["distance"] for a in answers for hit in a["results"])
        examined[route] = mean(a["examined"] for a in answers)
    assert distance["scan"] < distance["shell"] < distance["cluster"] < 1.15 * distance["scan"]
    assert examined["cluster"] < examined["shell"] < COUNT / 3


def test_info_shows_the_votes_and_thresholds_after_first_use(likeness, files):
    assert likeness.info()["methods"][0]["clusterings"] == []
    likeness.search(files[0], "--via", "cluster")
    found = clustering(likeness)
    assert found["clusters"] == sorted(found["votes"].values())[2]
    assert all(10 <= vote <= 40 for vote in found["votes"].values())
    assert (found["metric"], found["items"], found["changes"]) == ("l1", COUNT, 0)
    shown = likeness.run("info").stdout
    for text in f"K = {found['clusters']}", *found["votes"], f"c_same {found['c_same']:.4g}":
        assert text in shown


def test_examined_counts_the_centres(likeness, files, stranger):
    (answer,) = batch(likeness, [stranger], *EVERYTHING)
    assert answer["examined"] == COUNT + clustering(likeness)["clusters"]


def test_each_threshold_can_be_overridden(likeness, files):
    def search(*args):
        return batch(likeness, files[:50], "-k", 3, "--via", *args)

    def examined(*args):
        return sum(answer["examined"] for answer in search("shell", *args))

    tuned = search("shell")
    given = [
        f"--{key.replace('_', '-')}={clustering(likeness)[key]}" for key in ("c_same", "c_diff")
    ]
    assert search("shell", *given) == tuned
    assert search("shell", "--c-same", 1e9, "--reach", 0) == search("cluster")
    assert examined("--c-same", 50) < examined()
    assert examined("--c-diff", 0) < examined() < examined("--reach", 2)
    assert "need --via shell" in likeness.run("search", files[0], "--c-same", 1, status=2).stderr


@pytest.mark.parametrize("metric", ["l1", "l2", "linf", "cosine"])
def test_a_copy_is_found_under_any_metric(likeness, files, originals, metric):
    for route in ROUTES:
        found = results(likeness, originals, "--via", route, "--metric", metric, "-k", 1)
        assert [names(hits)[0] for hits in found] == [file.name for file in files]


@pytest.mark.parametrize("metric", ["quadratic", "hellinger", "chi2"])
def test_another_method_keeps_its_copies_findable(likeness, files, originals, metric):
    search = "--method", "histogram", "--metric", metric, "--via", "cluster", "-k", 1
    likeness.index("--method", "histogram")
    likeness.run("remove", *files[:10])
    likeness.search(files[0], *search)
    likeness.index()
    assert [hits[0]["distance"] for hits in results(likeness, originals, *search)] == [0] * COUNT


def test_only_vectors_are_clustered(likeness, photos):
    likeness.index(photos, "--method", "regions")
    refused = likeness.run("search", photos / "000.jpg", "--via", "shell", status=2)
    assert "only vectors can be clustered" in refused.stderr


@pytest.mark.parametrize("route", ROUTES)
def test_limits_and_filters_lose_no_results(likeness, files, tmp_path, route):
    few = make_photos(tmp_path / "few", 3, first_seed=COUNT)
    likeness.index(tmp_path / "few")
    assert len(likeness.find(files[0], "--via", route, "-k", 300)) == 300
    found = likeness.find(files[0], "--via", route, "--in", tmp_path / "few")
    assert sorted(found) == [file.name for file in few]


def test_photos_come_and_go_without_a_rebuild(likeness, files, originals):
    likeness.search(files[0], "--via", "shell")
    before, first_bytes = clustering(likeness), sheet(likeness).read_bytes()
    added = make_photos(files[0].parent, 10, first_seed=COUNT, size=(48, 32))
    likeness.index()
    assert_trees_hold_all(likeness, added)
    assert clustering(likeness) == before | {"items": COUNT + 10, "changes": 10}
    assert sheet(likeness).read_bytes()[1000:9000] == first_bytes[1000:9000]

    for file in files[:30]:
        file.unlink()
    likeness.index()
    assert_trees_hold_all(likeness, originals[:5])
    likeness.index("--prune")
    assert_trees_hold_all(likeness, originals[:5])
    assert clustering(likeness) == before | {"items": COUNT - 20, "changes": 40}


def test_many_changes_bring_new_clusters(likeness, files):
    likeness.search(files[0], "--via", "shell")
    for gone, changes in (files[-150:], 150), (files[-250:-150], 0):
        likeness.run("remove", *gone)
        assert_trees_hold_all(likeness, files[:5])
        assert clustering(likeness)["changes"] == changes


def test_photos_far_from_every_centre_bring_new_clusters(likeness, files):
    likeness.search(files[0], "--via", "shell")
    for n in range(80):
        Image.new("RGB", (8, 8), (255, n // 9, 255 - n % 9)).save(files[0].with_name(f"m{n}.png"))
    likeness.index()
    assert_trees_hold_all(likeness, files[:5])
    assert clustering(likeness)["changes"] == 0


def test_a_restored_catalogue_is_followed(likeness, files, tmp_path):
    shutil.copytree(likeness.directory, tmp_path / "backup")
    likeness.run("remove", *files[100:110])
    likeness.search(files[0], "--via", "shell")
    shutil.copytree(tmp_path / "backup", likeness.directory, dirs_exist_ok=True)
    assert_trees_hold_all(likeness, files[:5])


def test_a_damaged_cache_is_rebuilt(likeness, files):
    right = results(likeness, files[:20], "--via", "shell")
    sound = sheet(likeness).read_bytes()
    flipped = sound[:-2000] + bytes([sound[-2000] ^ 1]) + sound[-1999:]
    for damaged in b"", sound[:-1024], flipped:
        sheet(likeness).write_bytes(damaged)
        assert results(likeness, files[:20], "--via", "shell") == right
        assert sheet(likeness).read_bytes() == sound


def test_a_search_answers_with_no_cache_and_leaves_the_catalogue(likeness, files):
    catalogue = (likeness.directory / "catalog.db").read_bytes()
    right = likeness.search(files[0], "--via", "shell")
    shutil.rmtree(likeness.directory / "cache")
    (likeness.directory / "cache").touch()
    assert likeness.search(files[0], "--via", "shell") == right
    assert (likeness.directory / "catalog.db").read_bytes() == catalogue


def test_searches_that_build_at_once_agree(likeness, files):
    search = "search", files[0], "--via", "shell", "--json"
    running = [likeness.start(*search, "--threads", n) for n in range(1, 5)]
    answers = [json.loads(process.communicate()[0]) for process in running]
    assert clustering(likeness)["items"] == COUNT
    assert answers == likeness.json(*search[:-1]) * 4


def test_clusters_depend_on_neither_order_nor_instruction_set(likeness, files, tmp_path):
    other = Likeness(tmp_path / "other")
    other.env["LIKENESS_KERNELS"] = "plain"
    other.index(files[0].parent, "--method", "moments", "--exclude", "[01]*")
    other.index(files[0].parent, "--exclude", "none")
    search = files[:50], "--via", "shell"
    assert batch(other, *search) == batch(likeness, *search)
    assert clustering(other) == clustering(likeness)


@pytest.mark.parametrize("route", ROUTES)
def test_tiny_collections(likeness, photos, stranger, route):
    for file in sorted(photos.iterdir())[:5]:
        likeness.index(file, "--method", "moments")
        assert likeness.search(stranger, "--via", route) == likeness.search(stranger)
    likeness.run("remove", *sorted(photos.iterdir())[:5])
    assert likeness.search(stranger, "--via", route) == []


def awkward_vectors():
    rng = np.random.default_rng(1)
    plain = rng.random((300, 7))
    return {
        "one value each": plain[:, :1],
        "all alike": np.ones_like(plain),
        "three kinds": plain[np.arange(300) % 3],
        "mostly zero": plain * (plain > 0.9),
        "one wild row": np.vstack([plain, np.full(7, 1e12)]),
        "far from zero": plain + 1e5,
        "tiny": plain * 1e-25,
    }


@pytest.mark.parametrize("kind", awkward_vectors())
def test_imported_vectors_of_any_kind(likeness, tmp_path, kind):
    vectors = awkward_vectors()[kind].astype(np.float32)
    np.save(tmp_path / "rows.npy", vectors)
    likeness.run("import", tmp_path / "rows.npy", "--as", "v")

    def search(metric, *args):
        given = "--vectors", tmp_path / "rows.npy", "--method", "v", "--metric", metric, "-k", 3
        return [answer["results"] for answer in likeness.json("search", *given, *args)]

    for metric in "l1", "l2":
        assert search(metric, *EVERYTHING) == search(metric, "--via", "scan")
        found = search(metric, "--via", "shell")
        assert {(len(hits), hits[0]["distance"]) for hits in found} == {(3, 0)}


def test_eval_compares_the_routes_on_a_feature_file(likeness, tmp_path):
    rng = np.random.default_rng(1)
    vectors = rng.random((20, 8))[np.arange(COUNT) % 20] + 0.2 * rng.normal(size=(COUNT, 8))
    features, truth = tmp_path / "blobs.txt", tmp_path / "truth.txt"
    features.write_text("".join(f"r{n} {' '.join(map(str, v))}\n" for n, v in enumerate(vectors)))
    truth.write_text("".join(f"{n % 20} r{n}\n" for n in range(COUNT)))
    given = "--features", features, "--truth", truth, "--via", "scan,cluster,shell", "-k", 5
    scan, cluster, shell = likeness.json("eval", *given)
    assert scan["mean_distance"] < shell["mean_distance"] < cluster["mean_distance"]
    assert cluster["examined"] < shell["examined"] < scan["examined"] / 3
    heading = likeness.run("eval", *given).stdout.splitlines()[-4]
    assert {"P@5", "distance", "examined"} <= set(heading.split())
    assert not likeness.directory.exists()
