"""Items that are not photos, and hits that only a model finds."""

import subprocess

import numpy as np
import pytest
from recordings import RATE, encode, ffmpeg, record, tune
from scenes import scene
from selenium.webdriver import Keys
from served import Served
from tiny_models import write_model

from page.browser import becomes, eventually

SHOT = 2  # seconds
# Holds a player where it starts, so that a slow machine sees the same as a fast one.
HOLD = "addEventListener('play', ({target}) => { target.pause(); window.played = true; }, true)"


def start_of(page, name):
    """Opens a result, and gives the second from which it plays."""
    page.run(HOLD)
    page.click(name)
    eventually(lambda: page.run("return window.played"))
    becomes(lambda: page.read("video, audio", "e.readyState >= e.HAVE_CURRENT_DATA"), [True])
    return page.read("video, audio", "e.currentTime")[0]


@pytest.fixture
def film(tmp_path):
    """A folder with a video of three shots, and a still of the last."""
    folder = tmp_path / "media"
    folder.mkdir()
    for seed in range(3):
        scene(seed, (160, 120)).save(tmp_path / f"{seed}.png")
    scene(2, (160, 120)).save(folder / "still.jpg")
    shots = ["-framerate", f"1/{SHOT}", "-i", tmp_path / "%d.png", "-vf", "fps=5,format=yuv420p"]
    subprocess.run(["ffmpeg", "-v", "error", *shots, folder / "film.mp4"], check=True)
    return folder


def test_a_video_plays_from_the_second_that_matched(page, likeness, film):
    likeness.index(film, "--method", "look")
    with Served(likeness, "--no-open") as served:
        like = served.items()["still.jpg"]
        (hit,) = served.search(like=like)
        assert hit["seconds"] >= 2 * SHOT
        page.open(served, like=like)
        assert page.read(".badge") == [f"0:{int(hit['seconds']):02}"]
        assert "seconds=" in page.read(".tile img", "e.src")[0]
        assert start_of(page, "film.mp4") == pytest.approx(hit["seconds"], abs=0.5)
        page.click("Close")
        page.click("Remove: Like")
        page.click("Videos")
        becomes(page.tiles, [hit["item"]])


def asked_from(page):
    """The second at which the stream in the player starts, once there is something to play."""
    ready = "e.readyState >= e.HAVE_CURRENT_DATA && e.videoWidth !== 0 && e.currentSrc"
    address = eventually(lambda: "".join(filter(None, page.read(".converted", ready))))
    return float(address.split("/stream?seconds=")[1])


# The browser plays the sound of the first without an error, and nothing of the second.
@pytest.mark.parametrize("name", ["old.mp4", "old.avi"])
def test_a_video_that_the_browser_cannot_decode_is_converted(page, likeness, film, name):
    sound = "-f", "lavfi", "-i", f"sine=d={3 * SHOT}"
    ffmpeg("-i", film / "film.mp4", *sound, "-c:v", "mpeg4", "-q:v", 2, "-bf", 0, film / name)
    likeness.index(film / name, film / "still.jpg", "--method", "look")
    with Served(likeness, "--no-open") as served:
        like = served.items()["still.jpg"]
        (hit,) = served.search(like=like)
        page.open(served, like=like)
        page.run(HOLD)
        page.click(name)
        assert asked_from(page) == pytest.approx(hit["seconds"], abs=0.5)
        assert page.read(".seek") == ["0:04 / 0:06"]
        page.control("Position").send_keys(Keys.HOME)
        becomes(lambda: asked_from(page), 0)
        page.run("window.player = document.querySelector('video')")
        page.click("Close")
        becomes(lambda: page.run("return player.networkState"), 0)


def test_a_recording_is_converted_or_the_page_says_why_not(page, likeness, tmp_path):
    likeness.index(encode(tmp_path / "tune.wma", tune(1, 2)), "--method", "sound")
    with Served(likeness, "--no-open") as served:
        page.open(served)
        page.click("tune.wma")
        becomes(lambda: page.read("audio", "e.ended && e.currentTime > 1.5"), [True])
    absent = likeness.env | {"LIKENESS_FFMPEG": str(tmp_path / "nothing")}
    with Served(likeness, "--no-open", env=absent) as served:
        page.open(served)
        page.click("tune.wma")
        page.shows("install ffmpeg")


def test_a_recording_plays_from_its_excerpt(page, likeness, tmp_path):
    samples = np.concatenate([tune(seed, 10) for seed in range(3)])
    likeness.index(record(tmp_path / "long.wav", samples), "--method", "sound")
    with Served(likeness, "--no-open") as served:
        page.open(served)
        page.pick(record(tmp_path / "excerpt.wav", samples[22 * RATE : 28 * RATE]))
        page.shows("1 result")
        assert start_of(page, "long.wav") == pytest.approx(22, abs=5)


def test_a_model_in_three_dimensions_is_an_example_and_is_rendered(page, likeness, tmp_path):
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 {}\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"
    (tmp_path / "media").mkdir()
    for name, height in ("media/flat", 0.2), ("media/spike", 9), ("example", 8):
        (tmp_path / f"{name}.obj").write_text(corners.format(height))
    likeness.index(tmp_path / "media")
    with Served(likeness, "--no-open") as served:
        page.open(served)
        page.pick(tmp_path / "example.obj")
        page.starts_with(served.items()["spike.obj"])
        page.click("spike.obj")
        becomes(lambda: page.read(".stage img", "e.naturalWidth > 0"), [True])


def test_hits_by_meaning_alone_are_labelled(page, likeness, photos, tmp_path):
    (photos / "000.jpg").rename(photos / "dog.jpg")
    write_model(tmp_path / "clip", "clip")
    likeness.index(photos, "--method", "moments", "--model", tmp_path / "clip")
    with Served(likeness, "--no-open") as served:
        page.open(served, text="dog")
        assert sorted(page.read(".badge")) == ["by meaning"] * (len(page.tiles()) - 1) + ["dog"]
        page.click("What a model would add")
        assert page.read(".models code") == ["likeness index --model dinov2"]
        page.find(".tile:has([title*=meaning]) a").click()
        page.shows("Found by meaning")
