"""eval, against measures computed here from SciPy's distances or from search's own answers."""

import csv
import html.parser
import io
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import make_photo, make_photos
from PIL import Image
from scipy.spatial.distance import cdist
from scipy.stats import permutation_test

COUNT, DEPTHS = 120, (1, 2, 5, 10, 25, 50, 100)
NAMES = [f"{n:03}" for n in range(COUNT)]
CONCEPTS = {"1000": NAMES[0:15], "2000": NAMES[15:40], "3000": NAMES[35:50], "alone": ["060"]}
TRUTH = "".join(f"{concept} {name}\n" for concept, names in CONCEPTS.items() for name in names)
SCIPY = {"l1": "cityblock", "l2": "euclidean", "linf": "chebyshev"}


def features(seed):
    """Small whole numbers, so that many distances tie."""
    rng = np.random.default_rng(seed)
    return rng.integers(0, 3, (8, 6))[np.arange(COUNT) // 15] + rng.integers(0, 4, (COUNT, 6))


@pytest.fixture
def files(tmp_path, monkeypatch):
    """color.txt, texture.txt and truth.txt, in the current folder. The rows are not in order."""
    monkeypatch.chdir(tmp_path)
    for seed, stem in enumerate(["color", "texture"]):
        rows = [" ".join(map(str, [n, *row])) for n, row in zip(NAMES, features(seed), strict=True)]
        (tmp_path / f"{stem}.txt").write_text("\n".join(reversed(rows)))
    (tmp_path / "truth.txt").write_text(TRUTH)
    return "--features", "color.txt", "--truth", "truth.txt"


def rankings(seed=0, metric="l1"):
    order = cdist(features(seed), features(seed), SCIPY[metric]).argsort(kind="stable")
    return {name: [NAMES[n] for n in row] for name, row in zip(NAMES, order, strict=True)}


def measures(ranking, grades, limit=None):
    ranking = [name for name in ranking if grades.get(name, 0) >= 0][:limit]
    gains = np.array([grades.get(name, 0) for name in ranking])
    best = np.array(sorted((grade for grade in grades.values() if grade > 0), reverse=True))
    ranks = np.flatnonzero(gains) + 1

    def gain(values):
        return (values / np.log2(np.arange(len(values)) + 2)).sum()

    return {
        "map": (np.arange(1, len(ranks) + 1) / ranks).sum() / len(best),
        "r_precision": (ranks <= len(best)).sum() / len(best),
        "mrr": 1 / ranks[0] if len(ranks) else 0,
        "ndcg": gain(gains) / gain(best),
        **{("precision", str(d)): (ranks <= d).sum() / d for d in DEPTHS},
        **{("recall", str(d)): (ranks <= d).sum() / len(best) for d in DEPTHS},
    }


def by_concept(ranked, concepts=CONCEPTS, keep=False, limit=None):
    """The measures of each query that has a match."""
    scores = {}
    for query in {name for names in concepts.values() for name in names}:
        grades = {name: 1 for names in concepts.values() if query in names for name in names}
        if len(grades) > 1:
            scores[query] = measures(ranked[query], grades | {query: 1 if keep else -1}, limit)
    return scores


def assert_means(claimed, scores):
    scores = list(scores)
    assert claimed["queries"] == len(scores)
    for key in scores[0]:
        value = claimed[key] if isinstance(key, str) else claimed[key[0]].get(key[1])
        if value is not None:
            assert value == pytest.approx(np.mean([score[key] for score in scores])), key


@pytest.mark.parametrize(("keep", "limit"), [(False, None), (True, None), (False, 10), (True, 5)])
def test_every_combination_overall_and_by_concept(likeness, files, keep, limit):
    options = ["--keep-query"] * keep + ["-k", limit] * bool(limit)
    runs = likeness.json(
        "eval", *files, "--features", "texture.txt", "--metric", "l1,L2, linf", *options
    )
    expected = [(method, metric) for method in ("color", "texture") for metric in SCIPY]
    assert [(run["method"], run["metric"]) for run in runs] == expected
    for n, run in enumerate(runs):
        scores = by_concept(rankings(n // 3, run["metric"]), keep=keep, limit=limit)
        assert_means(run, scores.values())
        assert list(run["precision"]) == [str(d) for d in DEPTHS if d <= (limit or 100)]
        assert (list(run["concepts"]), run["unmatched"]) == (["1000", "2000", "3000"], 1)
        for concept, claimed in run["concepts"].items():
            assert_means(claimed, (scores[name] for name in CONCEPTS[concept]))
    assert not likeness.directory.exists()


def test_distance_depths_and_threads(likeness, files):
    options = *files, "-k", 3, "--via", "scan", "--depths", "7,3,7"
    (one,), (three,) = (likeness.json("eval", *options, "--threads", n) for n in (1, 3))
    nearest = np.sort(cdist(features(0)[:50], features(0), "cityblock"))[:, 1:4]
    assert one["mean_distance"] == pytest.approx(nearest.mean())
    assert (one["examined"], list(one["recall"])) == (COUNT, ["3", "7"])
    assert one | {"seconds": 0} == three | {"seconds": 0}


@pytest.mark.parametrize("count", [12, 50])
def test_the_randomisation_test_agrees_with_scipy(likeness, files, tmp_path, count):
    concepts = {"a": NAMES[: count // 2], "b": NAMES[60 : 60 + count // 2]}
    (tmp_path / "truth.txt").write_text("".join(f"{c} {n}\n" for c in "ab" for n in concepts[c]))
    first, second = likeness.json("eval", *files, "--metric", "l1,l2")
    a, b = (by_concept(rankings(0, metric), concepts) for metric in ("l1", "l2"))
    differences = [a[query]["map"] - b[query]["map"] for query in sorted(a)]
    right = permutation_test([differences], np.mean, permutation_type="samples", random_state=1)
    assert first["p_value"] is None
    assert second["p_value"] == pytest.approx(right.pvalue, abs=1e-9 if count == 12 else 0.03)


SAVED = {
    "csv with a header": "\ufeffconcept,name\r\n" + TRUTH.replace(" ", ",").replace("\n", "\r\n"),
    "tabs and a title": "Ground truth of 2007\n\n" + TRUTH.replace(" ", "\t"),
    "quotes": "".join('"{}";"{}"\n'.format(*line.split()) for line in TRUTH.splitlines()),
    "zeros lost in a spreadsheet": TRUTH.replace(" 00", ",").replace(" 0", ","),
    "longer names": TRUTH.replace(" ", " my photos\\").replace("\n", ".jpg\n"),
}


@pytest.mark.parametrize("way", SAVED)
def test_truth_reads_the_same_however_it_is_saved(likeness, files, tmp_path, way):
    (tmp_path / "truth.txt").write_text(SAVED[way])
    assert_means(likeness.json("eval", *files)[0], by_concept(rankings()).values())


@pytest.mark.parametrize(
    ("rows", "name", "message"),
    [("05 005", "5", "'5' could be 05 or 005"), ("5 6", "005", "lost their leading zeros")],
)
def test_zeros_are_not_guessed(likeness, tmp_path, rows, name, message):
    (tmp_path / "f.txt").write_text("".join(f"{row} 0.5 0.25\n" for row in rows.split()))
    refusal = likeness.run("search", "--features", tmp_path / "f.txt", name, status=1)
    assert message in refusal.stderr


def test_a_repeated_option_adds_to_its_list(likeness, files):
    trials = likeness.json("eval", *files, "--metric", "l1,linf", "--metric", "l2")
    assert [trial["metric"] for trial in trials] == ["l1", "linf", "l2"]


@pytest.mark.parametrize(
    ("option", "contents", "message"),
    [
        ("--truth", TRUTH + "1000 999\n", "t:57: '999' is not in the collection"),
        ("--truth", "1000 999\n" + TRUTH, "t:1: '999' is not in the collection"),
        ("--truth", ",059\n" + TRUTH.replace(" ", ","), "t:1: a line must be"),
        ("--truth", "a x\na y\n", "t:1: 'x' is not in the collection"),
        ("--truth", TRUTH + "1000 003\n", "t:57: '003' is repeated"),
        ("--truth", TRUTH + "1000\n", "t:57: a line must be"),
        ("--truth", "001 a\n002 a\n", "the concept goes first"),
        ("--truth", "a 001\nb 002\n", "no query a match"),
        ("--truth", "", "is empty"),
        ("--qrels", "001 0 002 1\n001 0 999 1\n", "t:2: '999' is not in the collection"),
        ("--qrels", "q 0 002 1\n", "t:1: a query must be"),
        ("--qrels", "001 0 002 1\n001 0 002 0\n", "t:2: '002' is repeated"),
        ("--qrels", "001 0 002 0.5\n", "t:1: a line must be"),
        ("--qrels", TRUTH, "go to --truth"),
    ],
    ids=range(14),
)
def test_flawed_truth_is_placed(likeness, files, tmp_path, option, contents, message):
    (tmp_path / "t").write_text(contents)
    assert message in likeness.run("eval", *files[:2], option, "t", status=1).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--truth-folders"], "in one way"),
        (["--method", "colour"], "choose from color"),
        (["--metric", "l1,l3"], "no metric 'l3'"),
        (["--metric", "l1,l1"], "listed twice"),
        (["--metric", "chi2", "--normalize", "zscore"], "negative, which color does not give; use"),
        (["texture.txt"], "its own option"),
        (["--depths", "0"], "cannot be a depth"),
        (["--labels", "100=a"], "no concept '100'"),
        (["--plot", "a.gif"], ".svg, .png or .pdf"),
        (["--run", "truth.txt"], "already uses"),
        (["--report", "./color.txt"], "already uses"),
    ],
)
def test_wrong_usage(likeness, files, tmp_path, options, message):
    assert message in likeness.run("eval", *files, *options, status=2).stderr
    assert (tmp_path / "truth.txt").read_text() == TRUTH


def test_an_output_that_cannot_be_written_is_found_first(likeness, files, tmp_path):
    failed = likeness.run("eval", *files, "--run", "run", "--plot", "absent/pr.svg", status=1)
    assert "cannot write absent/pr.svg" in failed.stderr
    assert not (tmp_path / "run").exists()


def test_feature_files_must_have_the_same_names(likeness, files, tmp_path):
    rows = (tmp_path / "texture.txt").read_text()
    for contents, message in [
        (rows.replace("117", "x"), "texture.txt:3: 'x' is not in color.txt"),
        (rows.partition("\n")[2], "texture.txt lacks '119'"),
    ]:
        (tmp_path / "texture.txt").write_text(contents)
        assert message in likeness.run("eval", *files, "--features", "texture.txt", status=1).stderr


@pytest.mark.parametrize("limit", [None, 10])
@pytest.mark.parametrize("outside", [False, True])
def test_qrels_have_grades_and_names_to_ignore(likeness, files, tmp_path, limit, outside):
    rng = np.random.default_rng(3)
    qrels = {
        query: {name: int(rng.integers(-1, 4)) for name in NAMES[:60] if name != query}
        for query in NAMES[:20]
    }
    lines = (f"{q} 0 {name} {grade}\n" for q in qrels for name, grade in qrels[q].items())
    (tmp_path / "qrels").write_text("".join(lines))
    options = ["-k", limit] * bool(limit) + ["--vectors", "color.txt"] * outside
    (run,) = likeness.json("eval", *files[:2], "--qrels", "qrels", *options)
    ranked = rankings()
    itself = 0 if outside else -1
    assert_means(run, (measures(ranked[q], qrels[q] | {q: itself}, limit) for q in qrels))


def test_the_run_and_saved_qrels_give_the_same_figures(likeness, files, tmp_path):
    for file in tmp_path / "color.txt", tmp_path / "truth.txt":
        file.write_text(file.read_text().replace("007", '"my 007"'))
    (run,) = likeness.json("eval", *files, "--run", "run", "--save-qrels", "qrels")
    qrels, scored = {}, {}
    for query, _, name, grade in map(str.split, (tmp_path / "qrels").read_text().splitlines()):
        qrels.setdefault(query, {})[name] = int(grade)
    for query, _, name, _, score, _ in map(str.split, (tmp_path / "run").read_text().splitlines()):
        scored.setdefault(query, []).append((float(score), name))
    ranked = {q: [name for _, name in sorted(scored[q], reverse=True)] for q in scored}
    assert_means(run, (measures(ranked[query], qrels[query]) for query in qrels))
    assert "my%20007" in qrels
    assert likeness.json("eval", *files[:2], "--qrels", "qrels")[0]["map"] == run["map"]


@pytest.fixture
def folders(likeness, tmp_path):
    """The names of indexed photos by folder. One photo is in two folders."""
    root = tmp_path / "photos"
    for n, folder in enumerate(["cats", "dogs", "<b>&"]):
        make_photos(root / folder, 10, first_seed=10 * n)
    shutil.copy(root / "cats/000.jpg", root / "dogs/000.jpg")
    likeness.index(root, "--method", "look,moments,gabor,histogram,regions")
    return {folder.name: sorted(map(str, folder.iterdir())) for folder in root.iterdir()}


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--method", "2*moments+gabor"],
        ["--method", "gabor", "--metric", "l2", "--normalize", "zscore"],
        ["--method", "histogram", "--via", "bound"],
        ["--method", "regions", "--via", "bits"],
        ["--method", "moments", "--metric", "l2", "--via", "shell"],
    ],
    ids=" ".join,
)
def test_eval_agrees_with_search(likeness, folders, options):
    queries = "\n".join(name for names in folders.values() for name in names)
    answers = likeness.json("search", "--queries", "-", "-k", 10, *options, stdin=queries)
    ranked = {answer["query"]: [hit["name"] for hit in answer["results"]] for answer in answers}
    (run,) = likeness.json("eval", "--truth-folders", "-k", 10, *options)
    assert_means(run, by_concept(ranked, folders).values())
    assert run["examined"] == pytest.approx(np.mean([answer["examined"] for answer in answers]))


def test_no_output_replaces_a_photo_through_a_link(likeness, folders, tmp_path):
    (tmp_path / "pr.png").symlink_to(next(iter(folders.values()))[0])
    refusal = likeness.run("eval", "--truth-folders", "--plot", tmp_path / "pr.png", status=2)
    assert "already uses" in refusal.stderr


def test_short_names_must_fit_one_file(likeness, folders, tmp_path):
    (tmp_path / "t").write_text("a 001\na 002.jpg\na cats/000\n")
    assert likeness.json("eval", "--truth", tmp_path / "t")[0]["queries"] == 3
    (tmp_path / "t").write_text("a 001\na 000\n")
    failed = likeness.run("eval", "--truth", tmp_path / "t", status=1)
    assert f"t:2: '000' could be {folders['cats'][0]} or {folders['dogs'][0]}" in failed.stderr


class Page(html.parser.HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.links, self.text = set(), [], []
        self.feed(file.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text.append(data)

    def count(self, kind):
        return sum(link.startswith(f"data:image/{kind}") for link in self.links)


def test_queries_may_be_files_outside_the_collection(likeness, folders, tmp_path):
    make_photo(12, (200, 150)).save(tmp_path / "012.png")
    (tmp_path / "qrels").write_text("012.png 0 012 1\n")
    (run,) = likeness.json("eval", "--qrels", tmp_path / "qrels", "--report", tmp_path / "r.html")
    assert (run["map"], run["items"]) == (1, 31)
    assert Page(tmp_path / "r.html").count("jpeg") == 2 * 9


def test_the_report_stands_alone_and_keeps_names_as_text(likeness, folders, tmp_path):
    options = "--truth-folders", "--method", "look,gabor", "--report", tmp_path / "r.html"
    runs = likeness.json("eval", *options)
    page = Page(tmp_path / "r.html")
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert not page.tags & {"b", "script", "link"}
    assert {"<b>&", *(f"{run['map']:.4f}" for run in runs)} <= set(page.text)
    assert (page.count("svg"), page.count("jpeg")) == (6, 2 * 8 * 9)


def test_graphs_in_each_format(likeness, files, tmp_path):
    likeness.run("eval", *files, "--plot", "one.pdf", "--depths", 5)
    likeness.run("eval", *files, "--plot", "one.png", "--labels", "1000=caf\udce9 <&>")
    likeness.run("eval", *files, "--plot", "two.svg", "--metric", "l1,l2")
    assert (tmp_path / "one-depth.pdf").read_bytes().startswith(b"%PDF")
    colours = {colour for _, colour in Image.open("one.png").convert("RGB").getcolors(1 << 16)}
    assert {(0, 0x72, 0xB2), (0xD5, 0x5E, 0), (0, 0x9E, 0x73)} <= colours  # three concepts
    assert (0xCC, 0x79, 0xA7) not in colours
    stems = ["two", "two-color-l1", "two-color-l2"]
    written = {f"{stem}{kind}.svg" for stem in stems for kind in ("", "-depth")}
    assert {path.name for path in tmp_path.glob("*.svg")} == written
    assert all(ElementTree.parse(name).getroot().tag.endswith("svg") for name in written)


def test_tables_and_csv_carry_the_figures_and_labels(likeness, files):
    options = *files, "--labels", '1000==1+"2",2000=pyramids'
    (run,) = likeness.json("eval", *options)
    overall, first, *_ = csv.DictReader(io.StringIO(likeness.run("eval", *options, "--csv").stdout))
    assert float(overall["recall@25"]) == pytest.approx(run["recall"]["25"], 1e-5)
    assert (first["concept"], first["label"], first["seconds"]) == ("1000", '\'=1+"2"', "")
    shown = likeness.run("eval", *options)
    rows = [line.split() for line in shown.stdout.splitlines()]
    concept = run["concepts"]["2000"]
    figures = [*concept["precision"].values(), concept["map"]]
    assert ["pyramids", *(f"{figure:.4f}" for figure in figures)] in rows
    assert "1 query has no other match" in shown.stderr
