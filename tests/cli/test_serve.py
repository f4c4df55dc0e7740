"""The HTTP API gives what the commands give, as server/openapi.json describes it."""

import io
import os
import re
import shutil
import subprocess

import crafted
import numpy as np
import pytest
from conftest import ROOT, Likeness, make_photo, make_photos, names, path_of, slow_decoder
from labelled import refresh, xmp
from PIL import Image, ImageDraw
from scenes import scene
from served import API, Served, resolve

SCRIPT = '<img src=x onerror="alert(1)">\n.jpg'
OPERATIONS = [(method.upper(), path) for path, item in API["paths"].items() for method in item]


def picture_in(answer):
    return Image.open(io.BytesIO(answer.body))


def difference(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b.resize(a.size), float)).mean()


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    """Six plain photos, a day apart, and one of everything that the API treats specially."""
    folder = tmp_path_factory.mktemp("served") / "album"
    for day, path in enumerate(make_photos(folder / "plain", 6), 1):
        os.utime(path, (day * 86400, day * 86400))
    (folder / "plain/002.xmp").write_text(xmp("heron", attributes='xmp:Rating="4"'))
    shutil.copy2(folder / "plain/000.jpg", folder / "same.jpg")
    scene(1).save(folder / "scene.jpg", quality=95)
    scene(1).crop((60, 40, 440, 340)).save(folder / "crop.jpg")
    (folder / "shot.dng").write_bytes(crafted.dng(scene(2), scene(2)))
    scene(2).save(folder / "shot.jpg")
    make_photo(7, (600, 400)).save(folder / "scan.tif")
    make_photo(8).save(folder / SCRIPT)
    make_photo(9).save(folder / os.fsdecode(b"caf\xe9.jpg"))
    return folder


@pytest.fixture(scope="module")
def command(album):
    likeness = Likeness(album.with_name("index"))
    likeness.index(album)
    return likeness


@pytest.fixture(scope="module")
def server(command):
    with Served(command, "--no-open") as served:
        yield served


@pytest.fixture(scope="module")
def item(server):
    return server.items()


def test_the_routes_are_those_described(server):
    table = (ROOT / "server/routes.c").read_text()
    assert sorted(re.findall(r'{"([A-Z]+)", "(/api/[^"]+)"', table)) == sorted(OPERATIONS)
    assert server.get("openapi.json") == API
    manual = (ROOT / "docs/http.md").read_text()
    assert [path for _, path in OPERATIONS if f"{path}`" not in manual] == []


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_the_parameters_and_methods_are_those_described(server, method, path):
    described = map(resolve, API["paths"][path][method.lower()].get("parameters", []))
    expected = {parameter["name"] for parameter in described if parameter["in"] == "query"}
    address = re.sub(r"{\w+}", "1", path)
    refusal = server.ask(method, address, 400, mistyped=1).json()["error"]
    assert set(refusal.split("it takes: ")[1].split()) == (expected or {"none"})
    allowed = server.ask("PATCH", address, 405).headers["Allow"]
    assert set(allowed.lower().split(", ")) == set(API["paths"][path])


def test_info_and_categories_are_the_commands(server, command):
    info, told = server.get("info"), command.info()
    assert (info["items"], info["files"]) == (told["items"], told["files"]) == (13, 14)
    counts = {each["name"]: each["items"] for each in server.get("categories")["categories"]}
    assert (counts["plain"], counts["heron"]) == (6, 1)


def test_photos_are_stacked_and_newest_first(server, item):
    photos = server.get("photos")
    assert photos["total"] == len(item) == 12
    assert photos["date"] == sorted(photos["date"], reverse=True)
    stacked = [name for name, files in zip(item, photos["stack"], strict=True) if files == 2]
    assert stacked == ["shot.jpg", "000.jpg"]
    assert names(server.get(f"items/{item['shot.jpg']}")["files"]) == ["shot.jpg", "shot.dng"]
    assert names(server.get(f"items/{item['000.jpg']}")["files"]) == ["000.jpg", "same.jpg"]
    page = server.get("photos", offset=3, limit=4)
    assert (page["total"], page["item"]) == (12, photos["item"][3:7])


@pytest.mark.parametrize(
    ("filters", "seeds"),
    [
        ({"category": "plain"}, "543210"),
        ({"category": "plain", "after": "1970-01-04", "before": "1970-01-06"}, "32"),
        ({"category": ["heron", "plain"]}, "2"),
        ({"rating": 4}, "2"),
        ({"camera": "no such make"}, ""),
    ],
)
def test_filters_narrow_listing_and_search(server, item, filters, seeds):
    expected = [item[f"00{seed}.jpg"] for seed in seeds]
    assert server.get("photos", **filters)["item"] == expected
    hits = server.search(like=item["scene.jpg"], **filters)
    assert sorted(hit["item"] for hit in hits) == sorted(expected)


def test_every_clue_ranks_as_in_the_command(server, command, album, item, stranger, tmp_path):
    drawing, one, other = tmp_path / "drawing.png", album / "scene.jpg", album / SCRIPT
    paper = Image.new("RGB", (200, 150), "white")
    ImageDraw.Draw(paper).ellipse((40, 30, 150, 120), outline="black", width=3)
    paper.save(drawing)
    like = item["scene.jpg"]
    for parameters, words in [
        ({"like": like}, [one]),
        ({"like": server.upload(stranger.read_bytes())}, [stranger]),
        ({"like": f"{like}^2", "unlike": item[SCRIPT]}, [f"{one}^2", "--not", other]),
        ({"like": f"{like}@50,40,200,150"}, [one, "--box", "50,40,200,150"]),
        ({"like": like, "method": "gabor", "metric": "l2"}, [one, "--method=gabor", "--metric=l2"]),
        ({"like": like, "rerank": "diffusion"}, [one, "--rerank", "diffusion"]),
        ({"color": "#c02020:0.7,white"}, ["--color", "#c02020:0.7,white"]),
        ({"sketch": server.upload(drawing.read_bytes())}, ["--sketch", drawing]),
        ({"text": "heron", "like": like}, [one, "--text", "heron"]),
    ]:
        ours = server.search(**parameters, **{"in": album / "plain"})
        theirs = command.search(*words, "--in", album / "plain")
        assert ours, parameters
        assert [{key: hit[key] for key in theirs[0]} for hit in ours[:1]] == theirs[:1], parameters
        assert names(ours) == names(theirs), parameters


def test_results_are_stacked(server, item):
    hits = server.search(like=item["shot.jpg"])
    assert sorted(hit["item"] for hit in hits) == sorted(set(item.values()) - {item["shot.jpg"]})
    assert [hit["stack"] for hit in server.search(text="shot")] == [2]
    assert server.get("search", like=item["scene.jpg"], k=3)["more"]


def test_a_box_is_found_and_its_points_are_shown(server, item):
    (hit,) = server.search(like=f"{item['scene.jpg']}@100,80,240,200", k=1)
    assert hit["item"] == item["crop.jpg"]
    assert hit["box"] == pytest.approx([40, 40, 240, 200], abs=6)
    points = np.array(server.get("matches", like=item["scene.jpg"], item=hit["item"])["points"])
    shifts = points[:, :2] * scene(1).size - points[:, 2:] * (380, 300)
    assert np.median(shifts, axis=0) == pytest.approx([60, 40], abs=2)


def test_thumbnails_and_regions(server, item):
    upload = server.upload(crafted.encode(make_photo(3), "PNG"))
    for subject in f"items/{item['003.jpg']}", f"uploads/{upload}":
        thumbnail = picture_in(server.ask("GET", f"/api/{subject}/thumbnail", 200))
        regions = picture_in(server.ask("GET", f"/api/{subject}/regions", 200))
        assert regions.size == thumbnail.size
        assert difference(thumbnail, make_photo(3)) < 10
        assert 10 < difference(thumbnail, regions) < 60


def test_only_what_browsers_cannot_show_is_converted(server, album, item):
    plain = server.ask("GET", f"/api/items/{item['scene.jpg']}/picture", 200)
    assert plain.body == (album / "scene.jpg").read_bytes()
    converted = picture_in(server.ask("GET", f"/api/items/{item['scan.tif']}/picture", 200))
    assert (converted.format, converted.size) == ("JPEG", (600, 400))
    assert difference(converted, make_photo(7, (600, 400))) < 3


@pytest.mark.parametrize(
    ("asked", "part"),
    [("5-9", slice(5, 10)), ("100-", slice(100, None)), ("-7", slice(-7, None)), ("9-5", None)],
)
def test_byte_ranges(server, album, item, asked, part):
    whole, path = (album / "scan.tif").read_bytes(), f"/api/items/{item['scan.tif']}/file"
    answer = server.ask("GET", path, 206 if part else 200, headers={"Range": f"bytes={asked}"})
    assert answer.body == whole[part or slice(None)]
    if part:
        start, stop, _ = part.indices(len(whole))
        assert answer.headers["Content-Range"] == f"bytes {start}-{stop - 1}/{len(whole)}"
    server.ask("GET", path, 416, headers={"Range": f"bytes={len(whole)}-"})
    server.ask("GET", path, 200, headers={"Range": f"bytes={asked}", "If-Range": '"another"'})


def test_names_stay_text(server, album, item):
    assert path_of(server.get(f"items/{item[SCRIPT]}")) == album / SCRIPT
    assert os.fsdecode(b"caf\xe9.jpg") in names(server.search(like=item[SCRIPT]))
    header = server.ask("GET", f"/api/items/{item[SCRIPT]}/file", 200).headers
    assert re.fullmatch(r"attachment; filename\*=UTF-8''[\w%.]+", header["Content-Disposition"])


def test_tags_are_shared_with_the_command(server, command, item):
    tag, items = "<b>été</b> & co", [item["003.jpg"], item["004.jpg"]]
    revision = server.get("indexing")["revision"]
    server.ask("PUT", "/api/tags", 204, tag=tag, item=items)
    assert server.get("indexing")["revision"] > revision
    assert server.get(f"items/{items[0]}")["tags"] == [{"name": tag, "people": 1}]
    assert sorted(command.find("--category", tag)) == ["003.jpg", "004.jpg"]
    server.ask("DELETE", "/api/tags", 204, tag=tag, item=items)
    assert server.search(text="été") == []


def test_duplicates_and_dismissals(server, command, item):
    groups = server.dupes()["groups"]
    assert groups == command.json("dupes")
    assert server.dupes(offset=1, limit=1)["groups"] == groups[1:2]
    pair = [item["scene.jpg"], item["crop.jpg"]]
    server.ask("PUT", "/api/dismissals", 204, item=pair)
    assert server.dupes()["groups"] == [g for g in groups if "crop.jpg" not in names(g["files"])]
    server.ask("DELETE", "/api/dismissals", 204, item=pair)
    assert server.dupes()["total"] == len(groups) == 3


def test_a_group_ends_when_its_other_file_is_deleted(likeness, photos):
    shutil.copy(photos / "000.jpg", photos / "copy.jpg")
    refresh(likeness, photos)
    with Served(likeness, "--no-open") as server:
        assert "--method keypoints" in server.dupes()["error"]
        likeness.index("--method", "keypoints")
        (group,) = server.dupes()["groups"]
        os.unlink(group["keep"])
        assert server.dupes()["groups"] == []


@pytest.mark.parametrize(
    ("path", "parameters", "status", "words"),
    [
        ("search", {}, 400, "give a clue"),
        ("search", {"like": "/etc/passwd"}, 400, "not the number of an item"),
        ("search", {"like": 999}, 404, "no item 999"),
        ("search", {"like": "u00"}, 404, "add the picture again"),
        ("search", {"like": "1@1,2,3"}, 400, "X,Y,WIDTH,HEIGHT"),
        ("search", {"like": "1^0"}, 400, "weight"),
        ("search", {"like": [1] * 33}, 400, "at most 32"),
        ("search", {"like": 1, "k": 10001}, 400, "1 to 10000"),
        ("search", {"like": 1, "metric": "l3"}, 400, "cosine"),
        ("search", {"sketch": 1}, 400, "sketch"),
        ("search", {"color": "blurple"}, 400, "not a colour"),
        ("search", {"text": "a\0b"}, 400, "zero byte"),
        ("photos", {"after": "yesterday"}, 400, "yesterday"),
        ("names", {"item": [1] * 1001}, 400, "1 to 1000"),
        ("matches", {"like": 1, "item": 999}, 404, "999"),
        ("items/999", {}, 404, "no item 999"),
        ("items/999/thumbnail", {}, 404, "no item 999"),
        ("items/1/thumbnail", {"seconds": "nan"}, 400, "from 0 up"),
        ("items/999/file", {}, 404, "no item 999"),
        ("nothing", {}, 404, "openapi.json"),
    ],
)
def test_a_bad_request_is_told_why(server, path, parameters, status, words):
    assert words in server.refusal(path, status, **parameters)


def test_an_upload_must_be_a_picture(server):
    assert "empty" in server.refusal("uploads", 400, "POST", body=b"")
    assert "format" in server.refusal("uploads", 415, "POST", body=b"Dear diary")
    server.refusal("uploads", 422, "POST", body=b"\xff\xd8\xff\xe0" + bytes(100))


def test_a_match_in_a_video_has_its_moment_and_frame(likeness, tmp_path):
    frames, folder = make_photos(tmp_path / "frames", 3), tmp_path / "films"
    make_photos(folder, 1, first_seed=5)
    slides = ["-framerate", "0.5", "-i", tmp_path / "frames/%03d.jpg", "-r", "5"]
    subprocess.run(["ffmpeg", "-v", "error", *slides, folder / "film.mp4"], check=True)
    likeness.index(folder, "--method", "look")
    with Served(likeness, "--no-open") as server:
        assert sorted(server.get("photos")["kind"]) == ["image", "video"]
        hit = server.search(like=server.upload(frames[2].read_bytes()))[0]
        assert (hit["kind"], hit["duration"]) == ("video", pytest.approx(6, abs=1))
        assert 4 <= hit["seconds"] <= 6
        path = f"/api/items/{hit['item']}"
        frame = server.ask("GET", f"{path}/thumbnail", 200, seconds=hit["seconds"])
        assert difference(picture_in(frame), make_photo(2)) < 12
        assert server.ask("GET", path, 200).json()["kind"] == "video"
        assert server.ask("GET", f"{path}/file", 200).headers["Content-Type"] == "video/mp4"
        clip = server.upload((folder / "film.mp4").read_bytes(), name="my clip.mp4")
        assert clip.endswith(".mp4")
        assert server.search(like=clip)[0]["item"] == hit["item"]


def test_no_index_is_an_empty_one(likeness):
    with Served(likeness, "--no-open") as server:
        assert server.get("info")["items"] == server.dupes()["total"] == 0
        assert server.items() == {}
        assert server.get("categories") == {"categories": []}
        assert "likeness index" in server.refusal("search", 404, text="heron")
    assert not likeness.directory.exists()


def test_indexing_goes_on_in_the_background(likeness, tmp_path):
    folder, gate = tmp_path / "new", tmp_path / "gate"
    refresh(likeness, make_photos(tmp_path / "old", 2)[0].parent)
    make_photos(folder, 2, first_seed=10)
    make_photo(20).save(folder / "held.png")
    (folder / "broken.jpg").touch()
    wait = f'until [ -e "{gate}" ]; do sleep 0.05; done'
    env = likeness.env | slow_decoder(tmp_path / "decoder", wait)
    with Served(likeness, "--no-open", folder, env=env) as server:
        server.indexing_when(lambda state: state["progress"]["total"])
        first = server.items()["000.jpg"]
        assert "001.jpg" in names(server.search(like=first))
        server.ask("PUT", "/api/tags", 204, tag="meanwhile", item=first)
        gate.touch()
        report = server.indexing_when()["report"]
        assert (report["added"], names(report["skipped"])) == (3, ["broken.jpg"])
        assert len(server.search(like=first)) == 4

        (folder / "010.jpg").unlink()
        server.ask("POST", "/api/indexing", 202)
        assert server.indexing_when()["report"]["missing"] == 1
        assert len(server.search(like=first)) == 3
    assert "broken.jpg" in server.remarks


def test_a_file_that_is_away_or_replaced_is_not_served(likeness, photos, tmp_path):
    refresh(likeness, photos)
    with Served(likeness, "--no-open") as server:
        first = server.items()["000.jpg"]
        (tmp_path / "secret").write_text("not a photo")
        (photos / "000.jpg").unlink()
        (photos / "000.jpg").symlink_to(tmp_path / "secret")
        assert "has changed" in server.refusal(f"items/{first}/file", 409)

        photos.rename(tmp_path / "away")
        likeness.index()
        assert "drive" in server.refusal(f"items/{first}/picture", 409)
        assert server.get("info")["folders"][0]["offline"]
        assert len(server.get("photos")["offline"]) == 12
        assert all(hit["offline"] for hit in server.search(like=first))
        server.ask("GET", f"/api/items/{first}/thumbnail", 200)


def test_an_index_made_anew_is_noticed(likeness, photos, tmp_path):
    refresh(likeness, photos)
    with Served(likeness, "--no-open") as server:
        assert len(server.search(like=1)) == 11
        shutil.rmtree(likeness.directory)
        refresh(likeness, make_photos(tmp_path / "others", 3, first_seed=50)[0].parent)
        assert names(server.search(like=server.items()["050.jpg"])) == likeness.find(
            tmp_path / "others/050.jpg"
        )
