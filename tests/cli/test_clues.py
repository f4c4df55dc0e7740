"""Colours, several clues in one ranking, and diffusion."""

import numpy as np
import pytest
from conftest import Likeness, make_photo, make_photos, names
from PIL import Image

GREY = 128, 128, 128
FLAGS = {
    "grey": {},
    "speck": {"#d81e1e": 5},
    "third": {"#d81e1e": 30},
    "red": {"#d81e1e": 100},
    "orange": {"orange": 100},
    "pink": {"pink": 100},
    "purple": {"purple": 100},
    "blue": {"blue": 100},
    "halves": {"#d81e1e": 50, "blue": 50},
    "mostly-blue": {"#d81e1e": 20, "blue": 80},
    "sky": {"lightblue": 100},
}


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    """Bands of colour, by percentage, on grey."""
    folder = tmp_path_factory.mktemp("flags")
    for name, bands in FLAGS.items():
        flag, left = Image.new("RGB", (100, 60), GREY), 0
        for colour, width in bands.items():
            flag.paste(colour, (left, 0, left + width, 60))
            left += width
        flag.save(folder / f"{name}.jpg", quality=95, subsampling=0)
    likeness = Likeness(tmp_path_factory.mktemp("index"))
    likeness.index(folder, "--method", "histogram")
    return likeness


def by_colour(flags, wish):
    return [name.removesuffix(".jpg") for name in flags.find("--color", wish)]


def test_a_little_red_ranks_above_none(flags):
    assert by_colour(flags, "red")[:5] == ["red", "halves", "third", "mostly-blue", "speck"]


@pytest.mark.parametrize(
    ("wish", "best"),
    [
        ("red,blue", "halves"),
        ("red:20%,blue", "mostly-blue"),
        ("d81e1e:5%,grey", "speck"),
        ("#D81E1E:0.3,gray:0.7", "third"),
        ("Light Blue", "sky"),
        ("gold", "orange"),
    ],
)
def test_colours_and_shares_choose(flags, wish, best):
    assert by_colour(flags, wish)[0] == best


@pytest.mark.parametrize(
    "wish",
    ["red:20,blue:80", "f00:.2,#00F:.8", " RED : 20 % ; blue:80%, ", "red:25,0000ff:100"],
)
def test_one_wish_has_many_spellings(flags, wish):
    assert flags.search("--color", wish) == flags.search("--color", "red:20%,blue:80%")


def test_bare_shares_are_on_one_scale(flags):
    assert flags.search("--color", "red:1,blue:99") == flags.search("--color", "red:1%,blue:99%")


@pytest.mark.parametrize(
    ("wish", "advice"),
    [
        ("redish", "'redish' is not a colour"),
        ("#ff00", "not a colour"),
        ("red:", "not a share"),
        ("red:-1", "not a share"),
        ("red:101%", "not a share"),
        ("red:nan", "not a share"),
        (",", "from 1 to 16"),
        ("red," * 17, "from 1 to 16"),
    ],
)
def test_a_bad_colour_is_named(flags, wish, advice):
    assert advice in flags.run("search", "--color", wish, status=2).stderr


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    """600 photos, of which three have a folder to themselves."""
    folder = tmp_path_factory.mktemp("album")
    return make_photos(folder, 597, size=(48, 36)) + make_photos(folder / "few", 3, 597, (48, 36))


@pytest.fixture(scope="module")
def searcher(tmp_path_factory, album):
    likeness = Likeness(tmp_path_factory.mktemp("index"))
    likeness.index(album[0].parent, "--method", "look,histogram,paint,outline")
    return likeness


QUERIES = [
    [0, 1, 2],
    [0, "--not", 1],
    [0, "--not", 1, "--metric", "l1"],
    [0, "--not", 1, "--metric", "cosine"],
    ["--not", 1],
    ["--color", "navy:60%,gold"],
    [0, "--color", "red^-1"],
    ["--sketch", 3, "--method", "outline"],
    ["--sketch", 3, "--method", "paint"],
    ["--sketch", 3, "--method", "2*outline+paint", "--color", "teal^0.3", 0, "--text", "few"],
]


def typed(query, album):
    return [album[word] if isinstance(word, int) else word for word in query]


@pytest.mark.parametrize("query", QUERIES, ids=str)
def test_the_screen_saves_work_and_changes_nothing(searcher, album, query):
    everything = searcher.search(*typed(query, album), "--via", "scan", "-k", 500)
    (screened,) = searcher.json("search", *typed(query, album), "-k", 10)
    assert len(everything) == 500
    assert screened["results"] == everything[:10]
    assert screened["examined"] < 100


@pytest.mark.parametrize("query", [*QUERIES, [0, "--rerank", "diffusion"]], ids=str)
def test_a_filter_that_passes_three_gives_all_three(searcher, album, query):
    found = searcher.find(*typed(query, album), "--category", "few")
    assert sorted(found) == ["597.jpg", "598.jpg", "599.jpg"]


def test_a_score_is_a_weighted_sum_of_distances(searcher, album):
    def values(field, *words):
        return {hit["name"]: hit[field] for hit in searcher.search(*words, "-k", 600)}

    alone = [values("distance", album[0]), values("distance", album[1])]
    alone.append(values("distance", "--color", "red"))
    fused = values("score", f"{album[0]}^3", "--not", album[1], "--color", "red")
    distances = np.array([[each[name] for each in alone] for name in fused])
    terms = np.column_stack([distances, np.ones(len(fused))])
    factors = np.linalg.lstsq(terms, list(fused.values()), rcond=None)[0]
    assert terms @ factors == pytest.approx(list(fused.values()), abs=1e-4)
    weights = np.array([3, -0.5, 1]) / 4.5
    assert -factors[:3] * distances.std(axis=0) == pytest.approx(weights, rel=0.2)


def test_diffusion_follows_a_chain(likeness, tmp_path):
    """The far end of the query's chain is further off than a parallel chain."""
    rows = [f"{name}{n:02} {n} {y}" for name, y in (("a", 0), ("b", 14)) for n in range(40)]
    (tmp_path / "chains.txt").write_text("\n".join(rows))
    words = "--features", tmp_path / "chains.txt", "a00", "--metric", "l2", "-k", 25
    assert any(name.startswith("b") for name in likeness.find(*words))
    assert sorted(likeness.find(*words, "--rerank", "diffusion")) == [
        f"a{n:02}" for n in range(1, 26)
    ]


def test_diffusion_reorders_the_shortlist_alone(searcher, album):
    plain = searcher.find(album[0], "-k", 80)
    diffused = searcher.search(album[0], "-k", 80, "--rerank", "diffusion", "--shortlist", 50)
    assert names(diffused)[50:] == plain[50:]
    assert names(diffused) != plain
    assert sorted(names(diffused)) == sorted(plain)
    assert not any("distance" in hit for hit in diffused)


def test_diffusion_gives_one_answer_in_a_batch_and_on_any_threads(searcher, album):
    alone = searcher.search(album[5], "--rerank", "diffusion", "--threads", 1)
    assert searcher.search_many(album[4:7], "--rerank", "diffusion")[1]["results"] == alone


@pytest.mark.parametrize("count", [1, 2, 30])
def test_diffusion_copes_with_nothing_but_copies(likeness, tmp_path, count):
    for n in range(count):
        make_photo(0).save(tmp_path / f"{n:02}.jpg", comment=str(n))
    likeness.index(*tmp_path.glob("*.jpg"), "--method", "look")
    found = likeness.find(tmp_path / "00.jpg", "--rerank", "diffusion", "-k", 50)
    assert sorted(found) == [f"{n:02}.jpg" for n in range(1, count)]
