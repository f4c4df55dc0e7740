"""Videos, and what every kind that ffmpeg decodes has in common."""

import io
import shutil
import signal
import time

import pytest
from conftest import Likeness, changes, make_photo, names
from PIL import Image, ImageChops, ImageStat
from recordings import FRAME, ffmpeg, film, record, shots, tune
from scenes import scene
from tiny_models import write_model

FILMS = {"a.mp4": [1, 2, 3], "b.mkv": [4, 5, 6, 7], "c.webm": [8, 9]}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """Three films whose shots last two seconds, and five photos."""
    folder = tmp_path_factory.mktemp("films")
    tags = "-metadata", "title=Harbour walk", "-metadata", "creation_time=2019-07-04T09:30:00Z"
    for name, seeds in FILMS.items():
        film(folder / name, shots(seeds), *(tags if name == "a.mp4" else ()))
    for seed in range(20, 25):
        scene(seed, FRAME).save(folder / f"{seed}.jpg")
    return folder


@pytest.fixture(scope="module")
def films(shelf, tmp_path_factory):
    likeness = Likeness(tmp_path_factory.mktemp("index"))
    report = likeness.index(shelf, "--method", "look,gabor,paint,keypoints")
    assert (changes(report), report["warnings"]) == ({"added": 8, "decoded": 8}, [])
    return likeness


def still(folder, seed):
    scene(seed, FRAME).save(folder / f"{seed}.png")
    return folder / f"{seed}.png"


def place(hit):
    return names([hit])[0], hit.get("seconds")


def key_seconds(likeness, name):
    query = "SELECT seconds FROM frame JOIN shown USING (item) WHERE path = ? ORDER BY seconds"
    return [seconds for (seconds,) in likeness.sql(query, f"/{name}")]


def fake_ffmpeg(likeness, folder, commands):
    (folder / "fake").write_text(f"#!/bin/sh\n{commands}\n")
    (folder / "fake").chmod(0o700)
    return likeness.env | {"LIKENESS_FFMPEG": str(folder / "fake"), "LIKENESS_DECODE_SECONDS": "1"}


def test_each_shot_has_one_key_frame(films):
    for name, seeds in FILMS.items():
        assert key_seconds(films, name) == [2 * n for n in range(len(seeds))]
    films.run("check")


@pytest.mark.parametrize(
    "how", [[], ["-m", "look+gabor"], ["--rerank", "geometry"], ["-m", "paint", "--sketch"]]
)
def test_a_still_finds_the_clip_and_the_second(films, tmp_path, how):
    hits = films.search(*how, still(tmp_path, 6))
    assert (place(hits[0]), hits[0]["kind"]) == (("b.mkv", 4), "video")
    assert len(set(names(hits))) == len(hits) == 8
    assert all(("seconds" in hit) == (hit["kind"] == "video") for hit in hits)


def test_a_limit_counts_videos_and_not_frames(films, tmp_path):
    query = still(tmp_path, 5)
    everything = films.search(query, "--via", "scan")
    for k in 1, 2, 3:
        assert films.search(query, "-k", k) == everything[:k]
    assert sorted(films.find(query, "--kind", "video", "-k", 3)) == sorted(FILMS)


def test_a_clip_is_matched_by_all_its_shots(films, shelf, tmp_path):
    clip = film(tmp_path / "clip.avi", shots([5, 1, 7], 1), "-q:v", 2)
    hits = films.search(clip)
    assert place(hits[0]) == ("b.mkv", 2)
    nearest = [
        {names([hit])[0]: hit["distance"] for hit in films.search(still(tmp_path, seed))}
        for seed in (5, 1, 7)
    ]
    for hit in hits:
        mean = sum(distances[names([hit])[0]] for distances in nearest) / 3
        assert hit["distance"] == pytest.approx(mean, abs=0.1)
    assert len(films.search(shelf / "b.mkv")) == 7


def test_a_model_describes_the_frames_too(likeness, shelf, tmp_path):
    write_model(tmp_path / "clip", "clip")
    likeness.index(shelf / "b.mkv", shelf / "20.jpg", "-m", "moments", "--model", tmp_path / "clip")
    assert place(likeness.search(still(tmp_path, 7), "-m", "clip")[0]) == ("b.mkv", 6)
    by_meaning = dict(map(place, likeness.search("--text", "a red boat")))
    assert by_meaning in [{"b.mkv": second, "20.jpg": None} for second in (0, 2, 4, 6)]


def test_tags_are_words_and_dates(films):
    assert films.find("--text", "harbour") == films.find("--before", "2020") == ["a.mp4"]


def test_rotation_and_oblong_pixels_are_honoured(likeness, tmp_path):
    folder, upright = tmp_path / "turned", make_photo(1, (120, 160))
    folder.mkdir()
    stored = bytearray(
        film(folder / "turned.mp4", [upright.rotate(90, expand=True)] * 12).read_bytes()
    )
    matrix = stored.index(b"tkhd") + 44  # a quarter turn clockwise, as phones write it
    stored[matrix : matrix + 20] = bytes.fromhex("00000000 00010000 00000000 ffff0000 00000000")
    (folder / "turned.mp4").write_bytes(stored)
    film(folder / "oblong.mp4", [upright.resize((60, 160))] * 12, "-vf", "setsar=2")
    likeness.index(folder, "-m", "moments")
    rows = likeness.sql("SELECT jpeg, width, height FROM preview JOIN item ON id = item")
    assert [row[1:] for row in rows] == [(120, 160)] * 2
    for jpeg, *_ in rows:
        gap = ImageChops.difference(Image.open(io.BytesIO(jpeg)).reduce(8), upright.reduce(8))
        assert max(ImageStat.Stat(gap).mean) < 6


def test_key_frames_follow_the_content(likeness, tmp_path):
    folder, black, wide = tmp_path / "films", Image.new("RGB", FRAME), scene(3, (800, 600))
    folder.mkdir()
    film(folder / "late.ts", [black] * 12 + shots([1], 1))
    film(folder / "black.mov", [black] * 12)
    film(folder / "one.flv", shots([2])[:1])
    film(folder / "pan.mpg", [wide.crop((3 * x, 0, 3 * x + 160, 120)) for x in range(150)], fps=25)
    slides = shots(range(10, 18), 1, 1)
    film(folder / "slides.mp4", slides, "-x264-params", "scenecut=0:b-adapt=0", fps=1)
    assert likeness.index(folder, "-m", "moments")["added"] == 5
    assert key_seconds(likeness, "late.ts") == [1]
    assert key_seconds(likeness, "black.mov") == key_seconds(likeness, "one.flv") == [0]
    assert key_seconds(likeness, "slides.mp4") == list(range(8))
    assert 3 <= len(key_seconds(likeness, "pan.mpg")) <= 12


def test_skimming_gives_way_when_whole_frames_become_rare(likeness, tmp_path):
    frames = shots(range(7), 1)
    for seconds in "0,1,2,3,4,5,6", "0,1,2,6", "0,1":
        name = f"{seconds}.mp4"
        film(tmp_path / name, frames, "-sc_threshold", 0, "-bf", 0, "-force_key_frames", seconds)
        likeness.index(tmp_path / name, "-m", "moments")
    query = "SELECT group_concat(seconds), duration FROM frame JOIN item ON id = item GROUP BY id"
    assert likeness.sql(query) == [("0.0,1.0,2.0,3.0,4.0,5.0,6.0", 7)] * 3


def test_a_long_film_keeps_every_frame_in_order(likeness, tmp_path):
    """Its frames and descriptors are more than are held in memory."""
    frames = [scene(seed, FRAME) for seed in range(150)]
    likeness.index(
        film(tmp_path / "long.mkv", frames, "-preset", "ultrafast", fps=1), "-m", "wavelet"
    )
    frames[140].save(tmp_path / "still.png")
    assert place(likeness.search(tmp_path / "still.png")[0]) == ("long.mkv", 140)
    assert likeness.sql("SELECT sum(length(jpeg)) > 5e5, count(*) FROM frame") == [(1, 150)]
    assert not list(likeness.directory.glob("spool*"))


def test_only_identical_videos_are_duplicates(likeness, shelf, tmp_path):
    folder = tmp_path / "copies"
    folder.mkdir()
    for name in "a.mp4", "again.mp4":
        shutil.copy(shelf / "a.mp4", folder / name)
    film(folder / "same start.mp4", shots([1, 9]))
    still(folder, 1)
    likeness.index(folder, "-m", "keypoints")
    groups = likeness.json("dupes", "--similar")
    assert [sorted(names(group["files"])) for group in groups] == [["a.mp4", "again.mp4"]]
    shutil.copy(folder / "1.png", folder / "again.png")  # now half of a live photo
    shutil.copy(folder / "1.png", folder / "a.png")
    likeness.index()
    spare = likeness.run("dupes", "--spare").stdout
    assert (spare.count(".mp4"), "/a.png" in spare, "/again.png" in spare) == (1, False, False)


def test_a_broken_file_is_skipped_with_its_reason(likeness, shelf, tmp_path):
    folder = tmp_path / "broken"
    folder.mkdir()
    (folder / "cut.mp4").write_bytes((shelf / "a.mp4").read_bytes()[:3000])
    whole = (shelf / "b.mkv").read_bytes()
    (folder / "cut.mkv").write_bytes(whole[: len(whole) * 2 // 3])
    (folder / "empty.mov").touch()
    (folder / "empty.mp3").touch()
    (folder / "code.ts").write_text("G" * 1000)
    report = likeness.index(folder, "-m", "moments")
    reasons = dict(zip(names(report["skipped"]), report["skipped"], strict=True))
    assert set(reasons) == {"cut.mp4", "empty.mov", "empty.mp3"}
    assert reasons["empty.mp3"]["reason"] == "the file is empty"
    assert "moov atom not found" in reasons["cut.mp4"]["reason"]
    assert (names(report["warnings"]), report["added"], report["ignored"]) == (["cut.mkv"], 1, 1)


def test_a_playlist_opens_nothing(likeness, shelf, tmp_path):
    folder = tmp_path / "lists"
    folder.mkdir()
    ffmpeg("-i", shelf / "a.mp4", tmp_path / "outside.ts")
    playlist = (
        f"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{tmp_path}/outside.ts\n#EXT-X-ENDLIST\n"
    )
    for name in "list.mp4", "list.mp3", "list.avi":
        (folder / name).write_text(playlist)
    (folder / "joined.mp3").write_text(f"ffconcat version 1.0\nfile {tmp_path}/outside.ts\n")
    report = likeness.index(folder, "-m", "moments")
    assert (report["added"], len(report["skipped"])) == (0, 4)


def test_without_ffmpeg_files_wait_for_it(likeness, shelf, tmp_path):
    record(tmp_path / "tune.wav", tune(1, 1))
    absent = likeness.env | {"LIKENESS_FFMPEG": str(tmp_path / "nothing")}
    report = likeness.index(shelf, tmp_path / "tune.wav", "-m", "moments", env=absent)
    assert (report["added"], report["skipped"]) == (5, [])
    assert report["passed_over"] == [
        {"kind": "video", "files": 3, "install": "ffmpeg"},
        {"kind": "sound", "files": 1, "install": "ffmpeg"},
    ]
    assert "3 video files passed over (install ffmpeg)" in likeness.run("index", env=absent).stdout
    assert "install ffmpeg" in likeness.run("search", shelf / "a.mp4", status=1, env=absent).stderr
    assert changes(likeness.index()) == {"added": 4, "decoded": 4}

    likeness.index("-m", "edges", env=absent)
    assert len(likeness.search(shelf / "a.mp4", "-m", "moments", env=absent)) == 7
    assert changes(likeness.index()) == {"decoded": 3}


def test_kinds_are_left_out_until_asked_for(likeness, shelf):
    assert likeness.index(shelf, "--kind", "image", "-m", "moments")["added"] == 5
    assert changes(likeness.index()) == {}
    assert changes(likeness.index("--kind", "all")) == {"added": 3, "decoded": 3}
    assert "image, video, sound" in likeness.run("index", "--kind", "film", status=2).stderr


@pytest.mark.parametrize(
    ("commands", "reason"), [("exec sleep 60", "took too long"), ("kill -SEGV $$", "crashed")]
)
def test_a_hang_or_crash_costs_one_file(likeness, shelf, tmp_path, commands, reason):
    env = fake_ffmpeg(likeness, tmp_path, commands)
    report = likeness.index(shelf / "a.mp4", shelf / "20.jpg", "-m", "moments", env=env)
    assert report["added"] == 1
    assert reason in report["skipped"][0]["reason"]


def test_an_interrupt_does_not_wait_for_the_video(likeness, shelf, tmp_path):
    env = fake_ffmpeg(likeness, tmp_path, f"touch {tmp_path}/started; exec sleep 600")
    env["LIKENESS_DECODE_SECONDS"] = "600"
    with likeness.start("index", shelf / "a.mp4", "-m", "moments", env=env) as run:
        while not (tmp_path / "started").exists() and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        assert b"interrupted" in run.communicate(timeout=60)[1]
    assert changes(likeness.index()) == {"added": 1, "decoded": 1}
