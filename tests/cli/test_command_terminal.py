"""What a terminal is sent. Each kind of thumbnail is decoded again and compared with its file."""

import base64
import io
import os
import re
import subprocess

import pytest
from conftest import make_photo, slow_decoder
from PIL import Image

TOP, BOTTOM = (204, 51, 0), (0, 102, 255)


def unstyled(text):
    return re.sub(r"\x1b\[\d+m", "", text)


def from_kitty(sent):
    width, height = map(int, re.search(r"s=(\d+),v=(\d+)", sent).groups())
    more, chunks = zip(*re.findall(r"m=([01]);(.*?)\x1b\\", sent), strict=True)
    assert "".join(more) == "1" * (len(more) - 1) + "0"
    assert max(map(len, chunks)) <= 4096
    return Image.frombytes("RGBA", (width, height), base64.b64decode("".join(chunks)))


def from_iterm(sent):
    return Image.open(io.BytesIO(base64.b64decode(re.search(r"1337;File=.*?:(.*?)\a", sent)[1])))


def from_sixel(sent):
    sixels = re.search(r"\x1bP.*?\x1b\\", sent)[0].encode()
    png = subprocess.check_output(["convert", "sixel:-", "png:-"], input=sixels)
    return Image.open(io.BytesIO(png))


def from_blocks(sent):
    cell = r"\x1b\[48;2;(\d+);(\d+);(\d+)m\x1b\[38;2;(\d+);(\d+);(\d+)m▄"
    rows = [cells for line in sent.split("\n") if (cells := re.findall(cell, line))]
    values = [int(v) for row in rows for at in (0, 3) for c in row for v in c[at : at + 3]]
    return Image.frombytes("RGB", (len(rows[0]), 2 * len(rows)), bytes(values))


@pytest.mark.parametrize(
    ("variables", "decode"),
    [
        ({"TERM": "xterm-kitty"}, from_kitty),
        ({"TERM_PROGRAM": "iTerm.app"}, from_iterm),
        ({"TERM": "foot"}, from_sixel),
        ({"COLORTERM": "truecolor"}, from_blocks),
        ({"COLORTERM": "truecolor", "TERM_PROGRAM": "iTerm.app", "TMUX": "/x,1,0"}, from_blocks),
    ],
)
def test_thumbnails_show_the_picture(likeness, stranger, tmp_path, variables, decode):
    flag = Image.new("RGB", (300, 200), TOP)
    flag.paste(BOTTOM, (0, 100, 300, 200))
    flag.save(tmp_path / "flag.jpg", quality=98)
    likeness.index(tmp_path / "flag.jpg")
    sent = likeness.on_terminal("search", stranger, **variables)
    picture = decode(sent).convert("RGB").resize((4, 4), Image.Resampling.BOX)
    assert picture.getpixel((1, 0)) == pytest.approx(TOP, abs=8)
    assert picture.getpixel((1, 3)) == pytest.approx(BOTTOM, abs=8)
    assert sent.endswith("\n1 flag.jpg\n")


def test_the_table_is_aligned(indexed, stranger):
    heading, *rows = unstyled(indexed.on_terminal("search", stranger)).splitlines()
    hits = indexed.search(stranger)
    assert [row.split() for row in rows] == [
        [str(n), f"{hit['distance']:.4f}", hit["name"]] for n, hit in enumerate(hits, 1)
    ]
    assert {row.index("/") for row in rows} == {heading.index("file")}


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1", "TERM": "xterm-kitty"}, {"TERM": "dumb"}])
def test_plain_terminals_get_plain_text(indexed, stranger, variables):
    for words in ["search", stranger], ["info"], ["search", "--help"]:
        assert "\x1b" not in indexed.on_terminal(*words, COLORTERM="truecolor", **variables)


def test_names_cannot_command_the_terminal(likeness, photos, stranger):
    name = os.fsdecode(b"a\x1b[2J\n\xe9") + "\u202e\x9bé"
    (photos / "000.jpg").rename(photos / f"{name}.jpg")
    (photos / f"{name}-empty.jpg").touch()
    for words in ["index", photos, "-q"], ["search", stranger]:
        sent = unstyled(likeness.on_terminal(*words))
        assert r"a\x1B[2J\n\xE9\u202E\u009Bé" in sent
        assert "\x1b" not in sent


def test_the_progress_bar_fits_and_is_erased(likeness, photos, tmp_path):
    make_photo(20).save(photos / "005.png")
    variables = slow_decoder(tmp_path / "decoder", "sleep 0.4")
    sent = likeness.on_terminal("index", photos, "--threads", 1, columns=70, **variables)
    *frames, last = sent.replace("\x1b[K", "").split("\r")
    assert any(re.match(r"indexing █+░+ 7/13  [\d.]+/s  \d+:\d\d left", frame) for frame in frames)
    assert max(map(len, frames)) < 70
    assert last == "13 added\n"
