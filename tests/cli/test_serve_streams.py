"""Video and sound are converted for browsers as they are sent."""

import contextlib
import io
import subprocess
import time
from pathlib import Path

import pytest
from conftest import TIMEOUT, Likeness, make_photo
from PIL import Image, ImageChops, ImageStat
from recordings import FRAME, encode, film, shots, tune
from scenes import scene
from served import Served

MOST_STREAMS = 4
UPRIGHT = make_photo(1, (900, 1600))


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("streams") / "media"
    folder.mkdir()
    film(folder / "old.avi", shots([1, 2, 3]), "-q:v", 2)
    encode(folder / "tune.wma", tune(1, 6))
    encode(folder / "track.avi", tune(2, 6))
    make_photo(1).save(folder / "photo.jpg")
    lying = [UPRIGHT.rotate(90, expand=True)] * 2
    stored = bytearray(film(folder / "turned.mp4", lying, "-c:v", "mpeg4", "-q:v", 2).read_bytes())
    matrix = stored.index(b"tkhd") + 44  # a quarter turn clockwise, as phones write it
    stored[matrix : matrix + 20] = bytes.fromhex("00000000 00010000 00000000 ffff0000 00000000")
    (folder / "turned.mp4").write_bytes(stored)
    likeness = Likeness(folder.with_name("index"))
    likeness.index(folder, "--method", "moments,sound")
    return likeness


@pytest.fixture(scope="module")
def server(command):
    with Served(command, "--no-open") as served:
        yield served


def path_to(server, name):
    return f"items/{server.items()[name]}/stream"


def decoded(server, name, seconds, *output):
    answer = server.ask("GET", f"/api/{path_to(server, name)}", 200, seconds=seconds)
    words = ["ffmpeg", "-v", "error", "-f", "webm", "-i", "-", *output, "-"]
    return subprocess.run(words, input=answer.body, capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    ("name", "seconds", "picture", "size"),
    [("old.avi", 4.5, scene(3, FRAME), FRAME), ("turned.mp4", 0, UPRIGHT, (720, 1280))],
)
def test_a_video_starts_at_the_second_upright_and_within_720p(server, name, seconds, picture, size):
    ppm = decoded(server, name, seconds, "-frames:v", "1", "-c:v", "ppm", "-f", "image2pipe")
    frame = Image.open(io.BytesIO(ppm))
    assert frame.size == size
    gap = ImageChops.difference(frame.reduce(8), picture.resize(size).reduce(8))
    assert max(ImageStat.Stat(gap).mean) < 6


@pytest.mark.parametrize("name", ["tune.wma", "track.avi"])
def test_a_recording_starts_at_the_second(server, name):
    samples = decoded(server, name, 4, "-ac", "1", "-ar", "8000", "-f", "u8")
    assert len(samples) / 8000 == pytest.approx(2, abs=0.3)


def test_a_bad_request_is_told_why(server):
    assert "not a video or a recording" in server.refusal(path_to(server, "photo.jpg"), 400)
    assert "from 0 up" in server.refusal(path_to(server, "old.avi"), 400, seconds=-1)
    server.refusal("items/999/stream", 404)
    server.ask("HEAD", f"/api/{path_to(server, 'old.avi')}", 200)
    assert server.ask("GET", f"/api/{path_to(server, 'old.avi')}", seconds=1e30).status < 500


def served_with(command, program, script=None):
    """A server whose ffmpeg is a shell script, or is absent."""
    if script:
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o700)
    return Served(command, "--no-open", env=command.env | {"LIKENESS_FFMPEG": str(program)})


@pytest.mark.parametrize(
    ("script", "status", "words"),
    [
        (None, 501, "install ffmpeg"),
        ("echo \"[fatal] Unknown encoder 'libvpx'\" >&2; exit 1", 422, "Unknown encoder"),
    ],
)
def test_an_ffmpeg_that_is_absent_or_unable_is_named(command, tmp_path, script, status, words):
    with served_with(command, tmp_path / "ffmpeg", script) as server:
        for _ in range(MOST_STREAMS + 1):
            assert words in server.refusal(path_to(server, "old.avi"), status)


def until(holds):
    deadline = time.monotonic() + TIMEOUT
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("work", ["yes", "sleep 600"], ids=["endless", "silent"])
def test_stalled_streams_give_way_and_ffmpeg_ends_with_its_viewer(command, tmp_path, work):
    log = tmp_path / "started"
    log.touch()

    def running():
        return [Path("/proc", pid).exists() for pid in log.read_text().split()]

    script = f'echo $$ >> "{log}"; exec {work}'
    with (
        contextlib.ExitStack() as last,
        served_with(command, tmp_path / "ffmpeg", script) as server,
    ):
        request = server.head(f"GET /api/{path_to(server, 'old.avi')}")
        with contextlib.ExitStack() as crowd:
            for count in range(1, 2 * MOST_STREAMS):
                crowd.enter_context(server.connect(request))
                until(lambda count=count: len(running()) == count)
                assert sum(running()) == min(count, MOST_STREAMS)
            server.ask("GET", "/api/items/1/thumbnail", 200)
        until(lambda: not any(running()))
        last.enter_context(server.connect(request))
        until(lambda: any(running()))
    assert not any(running())
