"""3D models: their formats, the method `mesh`, and what a model may open."""

import io
import time
from urllib.parse import unquote

import numpy as np
import pytest
import solids
from conftest import Likeness, changes, make_photos, names, path_of
from PIL import Image
from scipy.spatial.transform import Rotation
from solids import PROFILES, revolved

VASE = revolved(PROFILES["vase"], 12)


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """An index of one model of each profile, and two photos."""
    folder = tmp_path_factory.mktemp("shelf")
    for name, profile in PROFILES.items():
        (folder / f"{name}.stl").write_bytes(solids.stl(revolved(profile, 64)))
    make_photos(folder, 2)
    likeness = Likeness(tmp_path_factory.mktemp("index"))
    likeness.index(folder)
    return likeness


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "models").mkdir()
    return tmp_path / "models"


def reasons(report):
    return dict(
        zip(names(report["skipped"]), (s["reason"] for s in report["skipped"]), strict=True)
    )


def test_pose_size_winding_and_tessellation_do_not_matter(shelf, folder):
    rng = np.random.default_rng(1)
    for name, profile in PROFILES.items():
        # Cubing crowds the triangles at one end.
        triangles = revolved(lambda t, profile=profile: profile((t + t**3) / 2), 36)
        triangles[::3] = triangles[::3, ::-1]
        turn = Rotation.random(random_state=rng).as_matrix() * 10 ** rng.uniform(-3, 3)
        moved = (rng.permutation(triangles) + rng.normal(0, 9, 3)) @ turn
        (folder / f"{name}.stl").write_bytes(solids.stl(moved))
    queries = sorted(folder.iterdir())
    for query, answer in zip(queries, shelf.search_many(queries), strict=True):
        best, second = answer["results"][:2]
        assert names([best]) == [query.name]
        assert best["distance"] < second["distance"] / 2
        assert [result["kind"] for result in answer["results"]] == ["mesh"] * len(PROFILES)


def test_a_ball_has_the_statistics_of_a_sphere(shelf, tmp_path):
    shelf.run("export", "--method", "mesh", "--output", tmp_path / "mesh.npy")
    ball = np.load(tmp_path / "mesh.npy")[0]
    assert (tmp_path / "mesh.npy.names").read_text().splitlines()[0].endswith("ball.stl")
    # Two points of a unit sphere are within d of each other with probability d^2 / 4.
    edges = np.minimum(np.linspace(0, 4, 33), 2)
    assert ball[16:48] == pytest.approx(np.diff(edges**2 / 4), abs=0.004)
    # Radius 1 lies halfway between two shells, and a sphere has harmonics of degree 0 alone.
    harmonics = np.zeros((6, 8))
    harmonics[2:4, 0] = 0.5 * 0.25
    assert ball[-48:] == pytest.approx(harmonics.ravel(), abs=0.004)


def test_every_format_gives_the_same_shape(likeness, folder):
    text = solids.obj(VASE)
    files = {
        "a.stl": solids.stl(VASE),
        "padded.stl": solids.stl(VASE) + bytes(44),
        "text.stl": solids.text_stl(VASE),
        "capitals.stl": solids.text_stl(VASE).upper(),
        "header.stl": b"SOLID" + solids.stl(VASE)[5:],
        "a.obj": text,
        "windows.OBJ": b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        "dressed.obj": b"# by hand\n\nmtllib absent.mtl\nusemtl red\n" + text.replace(b" ", b"\t"),
        "a.off": solids.off(VASE),
        "windows.off": solids.off(VASE).replace(b"\n", b"\r\n"),
        "noted.off": solids.off(VASE).replace(b"OFF\n", b"OFF\n# by hand\n\n"),
        "a.ply": solids.ply(VASE),
        "windows.ply": solids.ply(VASE).replace(b"\n", b"\r\n"),
        "a.glb": solids.glb(VASE),
        "no extension": solids.glb(VASE[:, :, ::-1]),
        "a.gltf": solids.gltf(VASE, uri="my%20parts/a.bin"),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (folder / "my parts").mkdir()
    (folder / "my parts/a.bin").write_bytes(solids.corners(VASE).tobytes())
    assert reasons(likeness.index(folder)) == {}
    results = likeness.search(folder / "a.stl")
    assert set(names(results)) == set(files) - {"a.stl"}
    assert max(result["distance"] for result in results) < 0.01


def test_the_thumbnail_shows_the_model(shelf):
    query = "SELECT jpeg FROM preview JOIN file USING(item) WHERE path LIKE '%ball.stl'"
    grey = np.asarray(Image.open(io.BytesIO(shelf.sql(query)[0][0])).convert("L"))
    assert np.mean(grey < 225) == pytest.approx(np.pi * 0.45**2, abs=0.01)
    assert grey[120, 150] > grey[300, 280] + 40, "lit from the upper left"


def test_a_model_cannot_reach_outside_its_folder(likeness, folder, tmp_path):
    outside = tmp_path / "outside.bin"
    outside.write_bytes(solids.corners(VASE).tobytes())
    (folder / "link.bin").symlink_to(outside)
    uris = "../outside.bin", "%2e%2e/outside.bin", str(outside), "link.bin"
    for n, uri in enumerate(uris):
        (folder / f"{n}.gltf").write_bytes(solids.gltf(VASE, uri=uri))
    report = likeness.index(folder)
    assert report["added"] == 0
    assert ["not in its folder" in why for why in reasons(report).values()] == [True] * len(uris)

    (folder / "link.bin").unlink()
    outside.rename(folder / "link.bin")
    assert likeness.index(folder)["added"] == 1


@pytest.mark.parametrize("uri", ["scene.bin", "sc\xe8ne%201"])
def test_a_model_is_known_by_its_buffers_too(likeness, folder, uri):
    def write(place, shape):
        triangles = solids.revolved(solids.PROFILES[shape], 24)
        (folder / place).mkdir(exist_ok=True)
        (folder / place / unquote(uri)).write_bytes(solids.corners(triangles).tobytes())
        return triangles

    def groups():
        found = likeness.json("dupes")
        return [{path_of(file).parent.name for file in group["files"]} for group in found]

    for place, shape in ("a", "ball"), ("b", "cone"), ("c", "cone"):
        text = solids.gltf(write(place, shape), uri=uri)
        (folder / place / "scene.gltf").write_bytes(text)
    time.sleep(0.1)  # files that have only just changed are read again in any case
    assert changes(likeness.index(folder)) == {"added": 3, "decoded": 2}
    assert groups() == [{"b", "c"}]
    assert changes(likeness.index()) == {}
    write("c", "ball")
    assert changes(likeness.index()) == {"updated": 1}
    assert groups() == [{"a", "c"}]


def test_broken_models_are_skipped_with_a_reason(likeness, folder):
    files = {
        "cut.stl": solids.stl(VASE)[:999],
        "cut.glb": solids.glb(VASE)[:999],
        "points.obj": b"v 0 0 0\nv 1 0 0\nv 0 1 0\np 1 2 3\n",
        "flat.stl": solids.stl(np.zeros((3, 3, 3))),
        "nan.stl": solids.stl(np.full((3, 3, 3), np.nan)),
        "wild.obj": b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 99\n",
        "empty.off": b"",
    }
    for name, content in (files | {"good.stl": solids.stl(VASE)}).items():
        (folder / name).write_bytes(content)
    report = likeness.index(folder)
    assert (report["added"], set(reasons(report))) == (1, set(files))
    assert "no surface" in reasons(report)["flat.stl"]


def test_models_wait_for_assimp(likeness, folder, tmp_path):
    (folder / "vase.stl").write_bytes(solids.stl(VASE))
    make_photos(folder, 1)
    for version in 5, 6:
        (tmp_path / f"libassimp.so.{version}").touch()
    summary = likeness.run("index", folder, env=likeness.env | {"LD_LIBRARY_PATH": str(tmp_path)})
    assert "assimp" in summary.stdout + summary.stderr
    assert likeness.info()["items"] == 1
    assert likeness.index()["added"] == 1
