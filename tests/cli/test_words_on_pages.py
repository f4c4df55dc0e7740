"""Which words of a web page go to which picture."""

import pytest
from labelled import put, refresh


@pytest.fixture
def site(tmp_path):
    put(tmp_path / "site", "a.jpg", "b.jpg", "c.jpg", "img/two words.jpg")
    return tmp_path / "site"


def sources(likeness, text):
    hits = likeness.search("--text", text)
    return {hit["name"].rpartition("/")[2]: [m["source"] for m in hit["matches"]] for hit in hits}


def test_each_part_of_a_page_is_a_source(likeness, site):
    (site / "page.html").write_text(
        "<title>Zoo</title><style>.lynx{}</style><h2>Birds</h2><figure>"
        "<a href=b.jpg><img src=a.jpg alt='h&eacute;ron' title=stork>ibis</a>"
        "<figcaption>Cra<b>ne</b></figcaption></figure><p>egret<script>lynx</script>"
        "<h2>Cats</h2><p>tiger<!-- lynx --><p><a href=c.jpg>puma</a>"
    )
    refresh(likeness, site)
    parts = {"heron": "alt text", "stork": "tooltip", "ibis": "link text", "birds": "heading"}
    for word, source in (parts | {"crane": "figure caption", "egret": "paragraph"}).items():
        assert sources(likeness, word) == {"a.jpg": [source], "b.jpg": [source]}
    assert sources(likeness, "puma") == {"c.jpg": ["link text"]}
    assert sources(likeness, "tiger") == {"c.jpg": ["paragraph"]}
    assert sources(likeness, "zoo")["a.jpg"] == ["page title"]
    assert sources(likeness, "lynx") == {}


def test_a_card_keeps_its_own_text(likeness, site):
    cards = {"a.jpg": ("heron", "grey"), "b.jpg": ("otter", "brown"), "c.jpg": ("swan", "white")}
    page = "".join(f"<div><img src={n}><h3>{h}</h3><p>{p}</div>" for n, (h, p) in cards.items())
    (site / "page.htm").write_text(page)
    refresh(likeness, site)
    for name, words in cards.items():
        assert sources(likeness, " ".join(words)) == {name: ["heading", "paragraph"]}


def test_nearer_counts_more(likeness, site):
    page = "<p>heron</p><img src=b.jpg><img src=a.jpg><h1>Next</h1><img src=c.jpg alt=heron>"
    (site / "page.html").write_text(page)
    refresh(likeness, site)
    assert likeness.find("--text", "heron") == ["c.jpg", "b.jpg", "a.jpg"]


def test_addresses_lead_to_files(likeness, site):
    (site / "blog").mkdir()
    images = {
        "heron": "<img src='../img/two%20words.jpg?v=2#x'",
        "otter": "<img src='/img/two words.jpg'",
        "stork": "<img src='https://zoo.example/img/two%20words.jpg'",
        "crane": "<img src='data:,' data-src='..\\img\\two words.jpg'",
        "egret": "<picture><source srcset='x.jpg 1x, ../img/two%20words.jpg 2x'><img",
        "swan": "<base href='../img/'><img src='two words.jpg'",
    }
    for word, start in images.items():
        (site / f"blog/{word}.html").write_text(f"{start} alt={word}>")
    refresh(likeness, site)
    for word in images:
        assert sources(likeness, word) == {"two words.jpg": ["alt text"]}, word
    assert sources(likeness, "zoo") == {"two words.jpg": ["address"]}


@pytest.mark.parametrize(
    "encoding, head, word",
    [
        ("utf-16", "", "héron"),
        ("cp1252", "", "œuvre"),
        ("shift_jis", "<meta charset=Shift_JIS>", "東京"),
        ("koi8-r", "<meta content='text/html; charset=koi8-r'>", "цапля"),
        ("utf-8", "<meta charset=iso-8859-1>", "héron"),
    ],
)
def test_a_page_may_be_in_any_encoding(likeness, site, encoding, head, word):
    (site / "page.html").write_text(f"{head}<img src=a.jpg alt='{word}'>", encoding)
    refresh(likeness, site)
    assert likeness.find("--text", word) == ["a.jpg"]


def test_a_changed_page_is_read_again(likeness, site):
    (site / "page.html").write_text("<img src=a.jpg alt=heron><h1>x</h1><img src=d.jpg alt=otter>")
    refresh(likeness, site)
    put(site, "d.jpg")
    refresh(likeness)
    assert likeness.find("--text", "otter") == ["d.jpg"]
    (site / "page.html").write_text("<img src=b.jpg alt=heron>")
    refresh(likeness)
    assert likeness.find("--text", "heron otter") == ["b.jpg"]
    (site / "page.html").unlink()
    refresh(likeness)
    assert likeness.find("--text", "heron") == []


def test_a_deep_page_is_read_and_a_huge_one_is_named(likeness, site):
    (site / "deep.html").write_text("<span>" * 100_000 + "<img src=a.jpg alt=heron>")
    with open(site / "huge.html", "w") as huge:
        huge.truncate(33 << 20)
    (warning,) = refresh(likeness, site)["warnings"]
    assert warning["name"].endswith("huge.html") and "32 MB" in warning["reason"]
    assert likeness.find("--text", "heron") == ["a.jpg"]
