"""Items that are not photos."""

import subprocess

import pytest
from scenes import scene
from served import Served

from page.browser import becomes, eventually

SHOT = 2  # seconds
# Holds a player where it starts, so that a slow machine sees the same as a fast one.
HOLD = "addEventListener('play', ({target}) => { target.pause(); window.played = true; }, true)"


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
        page.run(HOLD)
        page.click("film.mp4")
        eventually(lambda: page.run("return window.played"))
        assert page.read("video", "e.currentTime")[0] == pytest.approx(hit["seconds"], abs=0.5)
        page.click("Close")
        page.click("Remove: Like")
        page.click("Videos")
        becomes(page.tiles, [hit["item"]])
