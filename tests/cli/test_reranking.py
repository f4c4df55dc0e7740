"""--rerank geometry, --box, rank and --rerank visualrank, on scenes whose geometry is known."""

import random
import shutil

import pytest
from conftest import Likeness, names
from PIL import Image, ImageDraw, ImageOps

SIZE = 480, 360
PLACES = {"near.jpg": (40, 30, 300, 300), "far.jpg": (300, 180, 140, 140)}
POSTER_IN_QUERY = "1200,600,400,400"


def clutter(seed, size=SIZE):
    rng = random.Random(seed)
    picture = Image.new("RGB", size, "grey")
    draw = ImageDraw.Draw(picture)
    for _ in range(size[0] * size[1] // 300):
        x, y = rng.uniform(0, size[0]), rng.uniform(0, size[1])
        corners = [(x + rng.uniform(-25, 25), y + rng.uniform(-25, 25)) for _ in range(3)]
        draw.polygon(corners, fill=tuple(rng.randrange(256) for _ in range(3)))
    return picture


def with_poster(scene, x, y, width, height):
    scene.paste(clutter(100, (200, 200)).resize((width, height)), (x, y))
    return scene


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Strangers, scenes with one poster, and views of a wall: its middle and its four corners."""
    folder = tmp_path_factory.mktemp("scenes")
    for seed in range(5):
        clutter(seed).save(folder / f"stranger{seed}.jpg")
    for name, place in PLACES.items():
        with_poster(clutter(name), *place).save(folder / name)
    wall = clutter(200, (2 * SIZE[0], 2 * SIZE[1]))
    for n, (across, down) in enumerate([(1, 1), (0, 0), (0, 2), (2, 0), (2, 2)]):
        x, y = across * SIZE[0] // 2, down * SIZE[1] // 2
        wall.crop((x, y, x + SIZE[0], y + SIZE[1])).save(folder / f"wall{n}.jpg")
    return folder


@pytest.fixture(scope="module")
def scenes(folder, tmp_path_factory):
    program = Likeness(tmp_path_factory.mktemp("index"))
    program.index(folder, "--method", "look,keypoints")
    return program


@pytest.fixture(scope="module")
def query(tmp_path_factory):
    """A large photo, stored on its side, of which the poster is a small part."""
    path = tmp_path_factory.mktemp("query") / "street.jpg"
    photo = with_poster(clutter(300).resize((2400, 1800)), *map(int, POSTER_IN_QUERY.split(",")))
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)
    return path


def verified(results):
    return [name for name, hit in zip(names(results), results, strict=True) if "box" in hit]


def rank(program, *args):
    return program.json("rank", *args)[0]["results"]


def test_geometry_lifts_other_views_and_leaves_the_rest_in_order(scenes, folder, tmp_path):
    with Image.open(folder / "near.jpg") as near:
        view = ImageOps.grayscale(near).rotate(70, Image.Resampling.BICUBIC, expand=True)
    view.resize((view.width, view.height * 5 // 6)).save(tmp_path / "view.jpg")
    results = scenes.search(tmp_path / "view.jpg", "--rerank", "geometry")
    assert names(results)[:2] == verified(results) == ["near.jpg", "far.jpg"]
    assert [hit["score"] for hit in results[:2]] == [hit["points"] for hit in results[:2]]
    plain = scenes.find(tmp_path / "view.jpg")
    assert names(results)[2:] == [name for name in plain if name not in PLACES]


def test_geometry_sinks_what_is_unwanted(scenes, folder):
    found = scenes.find(folder / "wall0.jpg", "--not", folder / "near.jpg", "--rerank", "geometry")
    assert set(found[:4]) == {f"wall{n}.jpg" for n in range(1, 5)}
    assert found[-1] == "far.jpg"


def test_a_batch_answers_as_single_searches_do(scenes, folder):
    files = [folder / "near.jpg", folder / "wall1.jpg", folder / "near.jpg"]
    batch = scenes.search_many(files, "--rerank", "geometry")
    single = [scenes.search(file, "--rerank", "geometry", "--threads", 1) for file in files]
    assert [answer["results"] for answer in batch] == single


def test_a_box_is_found_and_located(scenes, query):
    results = scenes.search(query, "--box", POSTER_IN_QUERY)
    assert verified(results) == list(PLACES)
    for hit, place in zip(results, PLACES.values(), strict=False):
        assert hit["box"] == pytest.approx(place, abs=4)
    shown = ",".join(map(str, results[0]["box"]))
    assert f"near.jpg  (at {shown})" in scenes.on_terminal(
        "search", query, "--box", POSTER_IN_QUERY
    )


def test_a_box_chooses_within_an_indexed_example(scenes, folder):
    assert verified(scenes.search(folder / "wall0.jpg", "--box", "0,0,230,170")) == ["wall1.jpg"]
    assert verified(scenes.search(folder / "wall0.jpg", "--box", "250,190,9999,9999")) == [
        "wall4.jpg"
    ]


def test_files_that_are_away_serve_from_their_previews(likeness, folder, tmp_path):
    drive = shutil.copytree(folder, tmp_path / "drive")
    likeness.index(drive, "--method", "look")
    files = sorted(drive.iterdir())
    before = names(rank(likeness, *files))
    shutil.rmtree(drive)
    assert verified(likeness.search(drive / "near.jpg", "--box", "40,30,300,300")) == ["far.jpg"]
    assert names(rank(likeness, *files)) == before


@pytest.mark.parametrize("box", ["1,2,3", "1,2,3,x", "0,0,0,5", "0,0,-5,5", "0,0,1e99,5", ",,,"])
def test_a_malformed_box_is_refused(scenes, query, box):
    assert "X,Y,WIDTH,HEIGHT" in scenes.run("search", query, "--box", box, status=2).stderr


def test_a_box_may_be_one_pixel_but_not_none(scenes, query):
    assert "2400x1800" in scenes.run("search", query, "--box", "2400,0,9,9", status=2).stderr
    assert not verified(scenes.search(query, "--box", "2399,1799,1,1"))


def test_geometry_refuses_rows_that_have_no_picture(likeness, tmp_path):
    (tmp_path / "rows.txt").write_text("a 1 2\nb 2 1\n")
    search = "search", "--features", tmp_path / "rows.txt", "a"
    assert "pictures" in likeness.run(*search, "--rerank", "geometry", status=2).stderr
    assert "picture" in likeness.run(*search, "--box", "0,0,5,5", status=2).stderr


def test_a_damaged_preview_is_reported(likeness, folder):
    likeness.index(folder / "near.jpg", folder / "far.jpg", "--method", "look")
    likeness.sql("UPDATE preview SET jpeg = x'ffd8'")
    assert "preview" in likeness.run("rank", folder / "near.jpg", status=1).stderr
    search = "search", folder / "wall0.jpg", "--rerank", "geometry"
    assert "preview" in likeness.run(*search, status=1).stderr


def test_rank_puts_the_hub_first_indexed_or_not(scenes, likeness, folder):
    files = sorted(folder.iterdir(), reverse=True)
    results = rank(scenes, *files)
    assert names(results)[0] == "wall0.jpg"
    assert names(results)[-5:] == [f"stranger{n}.jpg" for n in (4, 3, 2, 1, 0)]
    assert sum(hit["score"] for hit in results) == pytest.approx(1)
    assert rank(likeness, *files) == results
    assert not likeness.directory.exists()


@pytest.mark.parametrize("alpha", [0.05, 0.5, 1])
def test_alpha_gives_a_star_its_known_rank(scenes, folder, alpha):
    hub = rank(scenes, *sorted(folder.glob("wall*")), "--alpha", alpha)[0]
    assert hub["score"] == pytest.approx((1 - 4 * alpha / 5) / (2 - alpha))


def test_copies_do_not_vouch_for_each_other(scenes, folder, tmp_path):
    copies = [tmp_path / f"copy{n}.jpg" for n in range(6)]
    with Image.open(folder / "stranger0.jpg") as original:
        for n, path in enumerate(copies):
            original.resize((480 - 16 * n, 360 - 12 * n)).save(path)
    results = rank(scenes, *copies, *folder.glob("wall*"))
    assert names(results)[5:] == [path.name for path in copies]


def test_rank_sees_a_file_that_has_changed(likeness, folder, tmp_path):
    shutil.copy(folder / "stranger0.jpg", tmp_path / "a.jpg")
    likeness.index(tmp_path / "a.jpg", "--method", "look")
    shutil.copy(folder / "wall0.jpg", tmp_path / "a.jpg")
    assert names(rank(likeness, *folder.glob("wall[1-4]*"), tmp_path / "a.jpg"))[0] == "a.jpg"


def test_rank_keeps_the_order_of_strangers_and_names_what_it_skips(scenes, folder, tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / "dot.jpg")
    files = [folder / "stranger3.jpg", tmp_path / "dot.jpg", folder / "stranger1.jpg"]
    done = scenes.run("rank", *files, files[0], tmp_path / "gone.jpg")
    assert done.stdout.splitlines() == list(map(str, files))
    assert "gone.jpg" in done.stderr
    assert "order given" in done.stderr


def test_rank_refuses_what_it_cannot_do(scenes, folder):
    assert "gone.jpg" in scenes.run("rank", "gone.jpg", status=1).stderr
    assert "10000" in scenes.run("rank", *range(10_001), status=1).stderr
    for alpha in 0, 1.5:
        assert "alpha" in scenes.run("rank", folder / "far.jpg", "--alpha", alpha, status=2).stderr
    assert "visualrank" in scenes.run("search", folder / "far.jpg", "--alpha", 1, status=2).stderr


def test_visualrank_reaches_views_that_share_nothing_with_the_example(scenes, folder):
    found = scenes.find(folder / "wall1.jpg", "--rerank", "visualrank")
    assert found[0] == "wall0.jpg"
    assert set(found[1:4]) == {"wall2.jpg", "wall3.jpg", "wall4.jpg"}
    assert found[4:] == [name for name in scenes.find(folder / "wall1.jpg") if "wall" not in name]


def test_visualrank_orders_a_search_by_words(scenes):
    assert scenes.find("--text", "far wall", "--rerank", "visualrank")[0] == "wall0.jpg"
    refusal = scenes.run("search", "--text", "wall", "--rerank", "geometry", status=2)
    assert "example" in refusal.stderr
