"""What is past a limit of docs/limits.md is refused under a cap on memory and processor time.

The server's limits are tested beside its guards.
"""

import json
import resource
import struct
from pathlib import Path

import crafted
import pytest
from conftest import PROGRAM, Likeness, make_photo, make_photos
from labelled import put, refresh, xmp
from PIL import Image, PngImagePlugin
from recordings import ffmpeg
from scenes import scene
from tiny_models import write_model

MEMORY, SECONDS = 400 << 20, 10
SANITIZED = b"__asan_init" in PROGRAM.read_bytes()  # and so it reserves terabytes, and is slow


def cap():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """A folder with an index of photos, 1,001 copies of them, and 20,002 imported rows."""
    folder = tmp_path_factory.mktemp("limits")
    first, second, *_ = make_photos(folder / "photos", 3, size=(64, 48))
    for n in range(1001):
        (folder / f"photos/copy{n}.jpg").write_bytes((first, second)[n % 2].read_bytes())
    Likeness(folder / "index").index(folder / "photos", "--method", "moments,paint")
    rows = "".join(f"{n} {n} 1\n" for n in range(20_002))
    Likeness(folder / "index").run("import", "/dev/stdin", "--as", "rows", stdin=rows)
    return folder


@pytest.fixture
def refusal(place, tmp_path, monkeypatch):
    """What a command says, in a folder of its own that has a link to the photos."""
    (tmp_path / "photos").symlink_to(place / "photos")
    monkeypatch.chdir(tmp_path)

    def run(*words, likeness=None, statuses=(1, 2)):
        likeness = likeness or Likeness(place / "index")
        result = likeness.run(*words, "--threads", 2, status=None, preexec_fn=cap)
        assert result.returncode in statuses, result.stderr
        return result.stderr

    return run


PHOTO = "photos/002.jpg"
BY_ROW = "search", "0", "--method", "rows"
COMMANDS = {
    "at most 4096 bytes": ["search", "--text", "ab " * 40_000],
    "at most 256 clues": ["search", *[PHOTO] * 257],
    "1 to 16 colours": ["search", "--color", "red," * 30_000],
    "at most 32 methods": ["search", PHOTO, "-m", "+".join(["moments"] * 33)],
    "at most 20000": [*BY_ROW, "--rerank", "diffusion", "--shortlist", 20_001],
    "shortlist of at most 10000": [*BY_ROW, "--rerank", "visualrank", "--shortlist", 10_001],
    "give at most 10000": ["rank", *range(10_001)],
    "a tag takes at most 1024 bytes": ["tag", "add", "x" * 1025, PHOTO],
    "name takes at most 1024 bytes": ["tag", "add", "x", "--user", "x" * 1025, PHOTO],
    "at most 1000 files": ["dupes", "--dismiss", *(f"photos/copy{n}.jpg" for n in range(1001))],
    "up to 10000": ["index", "photos", "--shard", "1/10001"],
    "at most 1000 combinations": ["eval", "--truth-folders", "--via", "scan," * 1000 + "scan"],
    "up to 10000 whole": [
        "eval",
        "--truth-folders",
        "--depths",
        ",".join(map(str, range(1, 10_002))),
    ],
}


@pytest.mark.parametrize("reason", COMMANDS)
def test_a_command(refusal, reason):
    assert reason in refusal(*COMMANDS[reason])


def padded(start, size):
    """Writes `start`, and then zeros that take no room."""

    def write(path):
        with open(path, "wb") as file:
            file.write(start)
            file.truncate(size)

    return write


def holding(make):
    return lambda path: Path(path).write_bytes(make())


VECTORS = {
    "the limit is 1048576": ("v.fvecs", padded(struct.pack("<i", 1 << 30), 5 << 30)),
    "1048577 values a row": ("v.txt", holding(lambda: b"a" + b" 1" * 1_048_577)),
    "limit of 1e15": ("v.txt", holding(lambda: b"a 1 2e15")),
    "limit of 64 MiB": ("v.txt", holding(lambda: b"a" * (65 << 20))),
}


@pytest.mark.parametrize("reason", VECTORS)
def test_a_file_of_vectors(refusal, reason):
    name, write = VECTORS[reason]
    write(name)
    assert reason in refusal("import", name)
    Path(name).unlink()


def test_a_path_in_a_list(refusal):
    Path("list").write_text("a" * 4096)
    assert "too long for a path" in refusal("search", "--queries", "list")


def test_the_name_of_imported_vectors(refusal):
    Path("v.txt").write_text("a 1 2")
    assert "64" in refusal("import", "v.txt", "--as", "x" * 65)


FILES = {
    "limit of 1000 megapixels": ("a.png", holding(lambda: crafted.png_claiming(10**5, 10**5))),
    "limit of 2 GB": (
        "a.jpg",
        holding(lambda: crafted.grey_jpeg(30_000, progressive=True, filled=False)),
    ),
    "at most 256 MB": ("a.stl", padded(b"", 257 << 20)),
    "larger than 32 MB": ("a.html", padded(b"", 1 << 30)),
    "more than 128 MB": (
        "a.html",
        holding(lambda: b"<title>" + b"word " * 200 + b"</title>" + b"<img src=a.jpg>" * 150_000),
    ),
}


@pytest.mark.parametrize("reason", FILES)
def test_a_file_is_named_and_the_run_goes_on(refusal, likeness, reason):
    name, write = FILES[reason]
    make_photos(Path("folder"), 1)
    write(f"folder/{name}")
    assert reason in refusal("index", "folder", likeness=likeness, statuses=[0])
    assert likeness.info()["files"] == 1


def test_scans_past_the_hundredth_are_not_read(likeness, tmp_path):
    jpeg = crafted.encode(make_photo(1), "JPEG", progressive=True)
    start = jpeg.index(b"\xff\xda")
    first_scan = jpeg[start : jpeg.index(b"\xff\xc4", start)]
    for extra in 0, 80, 100:
        (tmp_path / f"{extra}.jpg").write_bytes(jpeg[:start] + first_scan * extra + jpeg[start:])
    refresh(likeness, *tmp_path.glob("*.jpg"))
    whole, blurred = likeness.search(tmp_path / "0.jpg")
    assert whole["distance"] == 0 < blurred["distance"]


OTTER = "<img src=a.jpg alt=otter>"
# Each gives the text of a sidecar or page, in which "otter" lies past the limit if n is 1.
TEXTS = {
    "2000 labels": ("a.xmp", lambda n: xmp(*range(1999 + n), "otter")),
    "64 KB": ("a.txt", lambda n: " " * ((64 << 10) - 5 + n) + "otter"),
    "1000 bytes": ("a.html", lambda n: f"<img src=a.jpg alt='{'.' * (995 + n)}otter'>"),
    "4096 passages": ("a.html", lambda n: "<img src=a.jpg>" * (4095 + n) + OTTER),
}


@pytest.mark.parametrize("limit", TEXTS)
def test_words_are_searched_up_to_the_limit(likeness, tmp_path, limit):
    name, text = TEXTS[limit]
    folder = put(tmp_path / "photos", "a.jpg").parent
    for past in 0, 1:
        (folder / name).write_text(text(past))
        refresh(likeness, folder)
        assert likeness.find("--text", "otter") == ([] if past else ["a.jpg"])


def test_metadata_past_32_mb_is_not_searched(likeness, tmp_path):
    for megabytes in 31, 32:
        chunks = PngImagePlugin.PngInfo()
        for _ in range(megabytes):
            chunks.add_text("Padding", " " * (1 << 20), zip=True)
        chunks.add_text("Title", "otter")
        make_photo(megabytes).save(tmp_path / f"{megabytes}.png", pnginfo=chunks)
    assert refresh(likeness, *tmp_path.glob("*.png"))["added"] == 2
    assert likeness.find("--text", "otter") == ["31.png"]


def test_a_frame_of_too_many_pixels_is_skipped(likeness, tmp_path):
    Image.new("1", (8500, 8400)).save(tmp_path / "frame.png")
    ffmpeg("-i", tmp_path / "frame.png", "-c", "copy", tmp_path / "vast.mov")
    (skipped,) = refresh(likeness, tmp_path / "vast.mov")["skipped"]
    assert "71000000" in skipped["reason"]


def test_pixels_past_120_million_are_not_compared(likeness, tmp_path):
    (tmp_path / "photos").mkdir()
    jpeg = crafted.encode(
        scene(1).convert("L").resize((11_000, 11_000), Image.Resampling.NEAREST), "JPEG"
    )
    for name, tail in ("a.jpg", b""), ("b.jpg", b"\0"):
        (tmp_path / "photos" / name).write_bytes(jpeg + tail)
    likeness.index(tmp_path / "photos", "--method", "keypoints")
    (group,) = likeness.json("dupes", tmp_path / "photos")
    assert [file["relation"] for file in group["files"]] == ["keep", "same picture"]


def test_a_word_is_compared_by_its_first_64_bytes(likeness, tmp_path):
    refresh(likeness, put(tmp_path, "k" * 64 + "x.jpg"))
    assert likeness.find("--text", "k" * 64 + "z")
    assert not likeness.find("--text", "k" * 63 + "z")


def test_copies_past_the_256th_add_no_words(likeness, tmp_path):
    jpeg = put(tmp_path / "photos", "heron.jpg").read_bytes()
    for name in *range(255), "otter":
        (tmp_path / f"photos/{name}.jpg").write_bytes(jpeg)
    refresh(likeness, tmp_path / "photos")
    assert likeness.find("--text", "heron")
    assert not likeness.find("--text", "otter")


def test_an_item_numbered_past_the_limit_is_damage(refusal, indexed):
    indexed.sql("INSERT INTO item(id, kind) VALUES (?, 1)", 1 << 30)
    assert "impossible number" in refusal("search", "--text", "otter", likeness=indexed)


def setting(file, **values):
    return file, lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | values))


def shard(path):
    path.with_name("model.safetensors").unlink()
    path.write_text(json.dumps({"weight_map": {n: f"{n}.safetensors" for n in range(257)}}))


MODELS = {
    '"num_hidden_layers": 257': setting("config.json", num_hidden_layers=257),
    '"hidden_size": 8200': setting("config.json", hidden_size=8200),
    '"size": 2049': setting("preprocessor_config.json", size=2049),
    "not 1 to 64": setting("preprocessor_config.json", size=2048, crop_size=2048),
    "over 64 MB": ("config.json", padded(b"{", 1 << 30)),
    "over 256 shards": ("model.safetensors.index.json", shard),
    "no safetensors header": (
        "model.safetensors",
        padded(struct.pack("<Q", 1 << 29) + b"{", 1 << 30),
    ),
}


@pytest.mark.parametrize("reason", MODELS)
def test_a_model(refusal, tmp_path, reason):
    name, write = MODELS[reason]
    write(write_model(tmp_path / "model", "dinov2") / name)
    assert reason in refusal("index", "--model", "model")
