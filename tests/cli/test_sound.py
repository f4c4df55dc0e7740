"""Recordings, by how they sound and by what is said in them."""

import numpy as np
import pytest
from conftest import Likeness, make_photos, names
from recordings import RATE, encode, record, say, tune

WORDS = [[0, 1, 2], [2, 3, 0], [1, 4, 5], [5, 0, 3], [3, 2, 1], [4, 1, 0], [2, 5, 4], [0, 5, 1]]
TALKS = {"first.wav": [0, 1, 2, 3, 1, 2, 0, 3, 4, 0, 1], "second.wav": [5, 6, 0, 2, 6, 1, 7, 5]}
FORMATS = "mp3 flac ogg opus m4a aac aiff caf wv wma mka webm mp4 ts".split()
SECONDS_A_WORD = 0.85


def talk(words, pitch):
    pause = np.zeros(RATE // 4)
    samples = np.concatenate([part for n in words for part in (say(WORDS[n], pitch), pause)])
    return samples + np.random.default_rng(1).normal(0, 0.001, len(samples))


def album(first):
    """Three movements of ten seconds."""
    return np.concatenate([tune(seed, 10) for seed in range(first, first + 3)])


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sounds")
    tags = "title=Größe der Nacht", "artist=The Lanterns", "album=Tidewater"
    tagged = [word for tag in tags for word in ("-metadata", tag)]
    encode(folder / "one.mp3", album(0), "-b:a", "96k", *tagged)
    encode(folder / "two.ogg", album(3), "-metadata", "artist=Quarry")
    record(folder / "three.wav", album(6))
    for (name, words), pitch in zip(TALKS.items(), (110, 150), strict=True):
        record(folder / name, talk(words, pitch))
    make_photos(folder, 2)
    return folder


@pytest.fixture(scope="module")
def sounds(shelf, tmp_path_factory):
    likeness = Likeness(tmp_path_factory.mktemp("index"))
    report = likeness.index(shelf, "-m", "look,sound,speech")
    assert (report["added"], report["warnings"]) == (7, [])
    return likeness


@pytest.mark.parametrize(("name", "first", "start"), [("one.mp3", 0, 11), ("three.wav", 6, 23)])
def test_an_excerpt_finds_its_recording(sounds, tmp_path, name, first, start):
    quieter = 0.3 * album(first)[start * RATE : (start + 6) * RATE]
    (answer,) = sounds.json("search", record(tmp_path / "excerpt.wav", quieter))
    hits = answer["results"]
    assert (answer["method"], names(hits)[0]) == ("sound", name)
    assert abs(hits[0]["seconds"] - start) < 5
    assert [hit["kind"] for hit in hits] == ["sound"] * 5


def test_each_query_gets_its_own_kind(sounds, shelf):
    answers = sounds.search_many([shelf / "two.ogg", shelf / "000.jpg", shelf / "one.mp3"])
    found = [(answer["method"], len(answer["results"])) for answer in answers]
    assert found == [("sound", 4), ("look", 1), ("sound", 4)]
    for mixed in [shelf / "one.mp3", "-m", "look"], [shelf / "000.jpg", shelf / "one.mp3"]:
        assert "a sound, which look does not" in sounds.run("search", *mixed, status=2).stderr


def test_title_artist_and_album_are_words(sounds):
    for words, source in ("größe", "title"), ("lanterns", "author"), ("tidewater", "album"):
        (hit,) = sounds.search("--text", words)
        assert (names([hit]), hit["matches"][0]["source"]) == (["one.mp3"], source)
    assert sounds.find("--text", "quarry") == ["two.ogg"]


@pytest.mark.parametrize(
    ("word", "name", "voice"),
    [(4, "first.wav", (200, 1.3, 1.04)), (7, "second.wav", (95, 0.75, 0.97))],
)
def test_a_word_is_found_where_another_voice_says_it(sounds, tmp_path, word, name, voice):
    query = record(tmp_path / "word.wav", np.pad(say(WORDS[word], *voice), RATE // 2))
    hits = sounds.search(query, "-m", "speech", "--via", "scan")
    assert names(hits)[0] == name
    assert hits[0]["seconds"] == pytest.approx(TALKS[name].index(word) * SECONDS_A_WORD, abs=0.2)
    assert sounds.search(query, "-m", "speech", "-k", 1) == hits[:1]
    assert sounds.find(query, "-m", "3*speech+sound")[0] == name


def test_music_is_not_kept_as_speech(sounds, shelf):
    assert sounds.find(shelf / "first.wav", "-m", "speech") == ["second.wav"]
    refusal = sounds.run("search", shelf / "three.wav", "-m", "speech", status=1).stderr
    assert "speech finds nothing in it" in refusal
    assert sounds.index()["decoded"] == 0
    sounds.run("check")


def test_formats_are_known_by_their_content(likeness, tmp_path):
    folder, samples = tmp_path / "formats", tune(1, 2)
    folder.mkdir()
    options = "-ar", 48000, "-b:a", "128k"
    outputs = [word for suffix in FORMATS[1:] for word in (*options, folder / f"a.{suffix}")]
    encode(folder / "a.mp3", samples, *outputs, *options, "-id3v2_version", 0)
    for path in list(folder.iterdir()):
        path.rename(folder / path.suffix[1:])
    record(folder / "other", tune(2, 2))
    report = likeness.index(folder, "-m", "sound", "--kind", "sound")
    assert (report["added"], report["warnings"]) == (len(FORMATS) + 1, [])
    assert likeness.find(record(tmp_path / "query.wav", samples))[-1] == "other"
    assert likeness.find(encode(tmp_path / "no picture.mkv", tune(2, 2)))[0] == "other"


def test_the_shortest_and_quietest_recordings(likeness, tmp_path):
    folder = tmp_path / "odd"
    folder.mkdir()
    record(folder / "click.wav", np.ones(1))
    record(folder / "silence.wav", np.zeros(12 * RATE))
    record(folder / "nothing.wav", np.zeros(0))
    report = likeness.index(folder, "-m", "sound,speech")
    assert (report["added"], names(report["skipped"])) == (2, ["nothing.wav"])
    assert likeness.find(folder / "click.wav") == ["silence.wav"]
    likeness.run("check")


def test_eval_needs_no_word_of_kinds(likeness, tmp_path):
    for seed in 1, 2:
        (tmp_path / f"set/{seed}").mkdir(parents=True)
        for n, piece in enumerate(np.split(tune(seed, 16), 2)):
            record(tmp_path / f"set/{seed}/{n}.wav", piece)
    likeness.index(tmp_path / "set", "-m", "look,sound")
    (scores,) = likeness.json("eval", "--truth-folders")
    assert (scores["method"], scores["queries"], scores["map"]) == ("sound", 4, 1)
