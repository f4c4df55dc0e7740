"""The index follows files as they move, change, vanish and come back."""

import os
import shutil
import subprocess

import pytest
from conftest import PROGRAM, changes, make_photos, names, path_of


def paths(likeness, example):
    return sorted(map(path_of, likeness.search(example, "-k", 1000)))


def test_a_refresh_reads_nothing_and_no_run_changes_a_file(likeness, photos):
    def state():
        return {path: (path.stat().st_ctime_ns, path.read_bytes()) for path in photos.iterdir()}

    before = state()
    assert changes(likeness.index(photos)) == {"added": 12, "decoded": 12}
    report = likeness.index("--prune")
    assert (changes(report), report["unchanged"]) == ({}, 12)
    assert state() == before


def test_a_renamed_file(indexed, photos, stranger):
    (photos / "000.jpg").rename(photos / "new.jpg")
    assert changes(indexed.index()) == {"moved": 1}
    assert paths(indexed, stranger) == sorted(photos.iterdir())


def test_two_files_that_swap_names(indexed, photos, stranger):
    swap = {"000.jpg": "001.jpg", "001.jpg": "000.jpg"}
    expected = [swap.get(name, name) for name in indexed.find(stranger)]
    for old, new in ("000.jpg", "spare"), ("001.jpg", "000.jpg"), ("spare", "001.jpg"):
        (photos / old).rename(photos / new)
    assert indexed.index()["decoded"] == 0
    assert indexed.find(stranger) == expected


def test_a_renamed_folder(likeness, tmp_path, stranger):
    make_photos(tmp_path / "all/old", 5)
    likeness.index(tmp_path / "all")
    (tmp_path / "all/old").rename(tmp_path / "all/new")
    assert changes(likeness.index()) == {"moved": 5}
    assert paths(likeness, stranger) == sorted((tmp_path / "all/new").iterdir())


def test_the_whole_collection_renamed(indexed, photos, stranger):
    moved = photos.rename(photos.with_name("moved"))
    assert changes(indexed.index(moved)) == {"moved": 12}
    assert paths(indexed, stranger) == sorted(moved.iterdir())
    assert [folder["name"] for folder in indexed.info()["folders"]] == [str(moved)]


def test_the_whole_collection_copied_to_a_new_drive(indexed, photos):
    moved = shutil.copytree(photos, photos.with_name("moved"))
    shutil.rmtree(photos)
    assert indexed.index(moved)["decoded"] == 0
    assert indexed.info()["items"] == 12


def test_a_file_replaced_with_the_same_name_size_and_time(likeness, photos, stranger):
    target, size = photos / "000.jpg", 20_000
    target.write_bytes(target.read_bytes().ljust(size, b"\0"))
    before = target.stat()
    likeness.index(photos)
    target.write_bytes(stranger.read_bytes().ljust(size, b"\0"))
    os.utime(target, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert changes(likeness.index()) == {"updated": 1, "decoded": 1}
    (best,) = likeness.search(stranger, "-k", 1)
    assert (path_of(best), best["distance"]) == (target, 0)


def test_a_touched_file_is_not_decoded(indexed, photos):
    os.utime(photos / "000.jpg", (0, 0))
    assert indexed.index()["decoded"] == 0


def test_metadata_rewritten_in_place(indexed, photos, stranger):
    before = indexed.search(stranger)
    edit = ["exiftool", "-q", "-overwrite_original_in_place", "-Rating=5", photos / "000.jpg"]
    subprocess.run(edit, check=True)
    assert indexed.index()["updated"] == 1
    assert indexed.search(stranger) == before
    assert indexed.info()["items"] == 12


def test_a_file_that_goes_bad_leaves_the_results(indexed, photos, stranger):
    (photos / "000.jpg").write_bytes(b"\xff\xd8\xff junk")
    assert names(indexed.index()["skipped"]) == ["000.jpg"]
    assert "000.jpg" not in indexed.find(stranger)
    indexed.run("check")


def test_a_deleted_file_is_remembered_until_pruned(indexed, photos, stranger):
    file = photos / "000.jpg"
    content = file.read_bytes()
    file.unlink()
    assert changes(indexed.index()) == {"missing": 1}
    assert paths(indexed, stranger) == sorted(photos.iterdir())
    file.write_bytes(content)
    assert indexed.index()["decoded"] == 0
    assert paths(indexed, stranger) == sorted(photos.iterdir())

    file.unlink()
    assert indexed.index("--prune")["pruned"] == 1
    assert paths(indexed, stranger) == sorted(photos.iterdir())
    file.write_bytes(content)
    assert changes(indexed.index()) == {"added": 1, "decoded": 1}


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_drive_that_is_away(indexed, photos, stranger, mount_point_stays):
    before = indexed.search(stranger)
    away = photos.rename(photos.with_name("away"))
    if mount_point_stays:
        photos.mkdir()
    for words in [], [photos], ["--prune"]:
        report = indexed.index(*words)
        assert (changes(report), names(report["offline"])) == ({}, ["photos"])
        assert indexed.search(stranger) == [hit | {"offline": True} for hit in before]
    assert "(offline)" in indexed.on_terminal("search", stranger)

    away.replace(photos)
    assert changes(indexed.index()) == {}
    assert indexed.search(stranger) == before


def test_only_remove_forgets_a_drive(indexed, photos, stranger):
    shutil.rmtree(photos)
    indexed.index("--prune")
    assert indexed.json("remove", photos) == [{"removed": 12}]
    assert indexed.search(stranger) == []
    assert indexed.sql("SELECT count(*) FROM preview") == [(0,)]


def test_a_drive_below_the_folder_that_is_away(likeness, photos, stranger, tmp_path, on_drive):
    make_photos(tmp_path / "card", 3, first_seed=20)
    script = 'cp "$1"/* "$2" && "$3" index "$4"'
    on_drive(photos / "card", script, tmp_path / "card", photos / "card", PROGRAM, photos)
    assert changes(likeness.index("--prune")) == {}
    offline = [hit for hit in likeness.search(stranger) if hit.get("offline")]
    assert sorted(names(offline)) == ["020.jpg", "021.jpg", "022.jpg"]


def test_an_emptied_subfolder_is_no_drive(likeness, photos):
    files = make_photos(photos / "sub", 3, first_seed=20)
    likeness.index(photos)
    for file in files:
        file.unlink()
    assert changes(likeness.index()) == {"missing": 3}


@pytest.mark.parametrize(
    "litter", ["@eaDir/a.jpg", "#recycle/a.jpg", ".thumbnails/a.jpg", "._a.jpg"]
)
def test_what_systems_leave_behind_is_passed_over(likeness, photos, stranger, litter):
    (photos / litter).parent.mkdir(exist_ok=True)
    shutil.copy(stranger, photos / litter)
    report = likeness.index(photos)
    assert (report["added"], report["skipped"]) == (12, [])


def test_the_index_is_not_indexed(likeness, photos, stranger):
    likeness.index(photos, "--index", photos / "index")
    shutil.copy(stranger, photos / "index")
    report = likeness.index("--index", photos / "index")
    assert (changes(report), report["ignored"]) == ({}, 0)


def test_links_give_each_file_once(likeness, photos, stranger):
    expected = sorted(photos.iterdir())
    (photos / "loop").symlink_to(photos)
    (photos / "0-soft.jpg").symlink_to("001.jpg")
    (photos / "hard.jpg").hardlink_to(photos / "002.jpg")
    assert likeness.index(photos)["decoded"] == 12
    assert paths(likeness, stranger) == expected
    assert changes(likeness.index()) == {}


@pytest.mark.parametrize(
    "runs",
    [[[".", ".", "sub", "sub/"]], [["."], ["sub"]], [["sub"], ["."]], [["."], ["../link"]]],
    ids=["repeated", "outer-first", "inner-first", "through-a-link"],
)
def test_nested_and_repeated_folders_give_each_file_once(likeness, photos, stranger, runs):
    make_photos(photos / "sub", 3, first_seed=20)
    (photos.parent / "link").symlink_to(photos)
    assert sum(likeness.index(*folders, cwd=photos)["decoded"] for folders in runs) == 15
    assert likeness.index()["unchanged"] == likeness.info()["files"] == 15
    assert paths(likeness, stranger) == sorted(photos.rglob("*.jpg"))


def test_files_given_one_by_one(likeness, photos, stranger):
    assert likeness.index(*photos.iterdir())["added"] == 12
    (photos / "000.jpg").rename(photos / "new.jpg")
    assert changes(likeness.index(photos / "new.jpg")) == {"moved": 1}
    (photos / "001.jpg").unlink()
    assert changes(likeness.index()) == {"missing": 1}
    likeness.index("--prune")
    assert list(map(path_of, likeness.info()["folders"])) == sorted(photos.iterdir())
    assert changes(likeness.index(photos)) == {}
    assert paths(likeness, stranger) == sorted(photos.iterdir())


def test_paths_within_a_folder_are_each_looked_at_once(likeness, photos):
    for seed, name in enumerate(["a", "a b", "a/b", "a0"], 20):
        make_photos(photos / name, 1, first_seed=seed)
    likeness.index(photos)
    assert likeness.index("a/b", "a b", "a", "a/020.jpg", "a0", cwd=photos)["unchanged"] == 4


def test_many_folders_moved_at_once(likeness, tmp_path, stranger):
    for seed in range(20):
        make_photos(tmp_path / f"old/{seed}", 1, first_seed=seed)
    likeness.index(*(tmp_path / "old").iterdir())
    new = (tmp_path / "old").rename(tmp_path / "new")
    (new / "0").rename(new / "renamed")
    assert changes(likeness.index(*new.iterdir())) == {"moved": 20}
    assert sorted(map(path_of, likeness.info()["folders"])) == sorted(new.iterdir())
    assert paths(likeness, stranger) == sorted(new.rglob("*.jpg"))


def test_a_link_to_another_drive(likeness, photos, tmp_path, stranger, on_drive):
    (photos / "link.jpg").symlink_to(tmp_path / "card/a.jpg")
    script = 'cp "$1" "$0/a.jpg" && "$2" index "$3"'
    on_drive(tmp_path / "card", script, stranger, PROGRAM, photos)
    assert changes(likeness.index()) == {}
    assert likeness.search(stranger)[0]["offline"]
    (photos / "link.jpg").unlink()
    assert changes(likeness.index()) == {"missing": 1}


@pytest.mark.parametrize(
    "name", ["a\nb", 'it\'s "so"\\', "-k", "a[1]", "caf\udce9", "%s *", "写真"]
)
def test_any_name_works_everywhere(likeness, stranger, tmp_path, name):
    (plain,) = make_photos(tmp_path / name, 1)
    file = plain.rename(plain.with_name(name))
    assert likeness.index("--", name, cwd=tmp_path)["added"] == 1
    assert path_of(likeness.info()["folders"][0]) == file.parent
    assert list(map(path_of, likeness.search(stranger, "--in", file.parent))) == [file]
    listed = likeness.run("search", stranger, "-0").stdout
    assert listed == f"{file}\0"
    assert likeness.search("--", name, cwd=file.parent) == []
    assert "error" not in likeness.json("search", "-0", "--queries", "-", stdin=listed)[0]
    assert likeness.json("remove", "-0", "-", stdin=listed) == [{"removed": 1}]


def test_excludes_for_a_part_leave_the_folders_own(likeness, photos, stranger):
    make_photos(photos / "trip [1]", 2, first_seed=20)
    make_photos(photos / "trip [1]/day", 2, first_seed=30)
    likeness.index(photos, "--exclude", "00*", "--method", "moments")
    likeness.index(photos / "trip [1]", "--exclude", "*1.jpg")
    assert changes(likeness.index()) == {}
    assert sorted(likeness.find(stranger)) == ["010.jpg", "011.jpg", "020.jpg", "030.jpg"]


def test_excludes_are_remembered_until_replaced(likeness, photos, stranger):
    make_photos(photos / "drafts", 2, first_seed=20)
    make_photos(photos / "a/b", 2, first_seed=30)
    likeness.index(photos, "--exclude", "00?.jpg", "--exclude", "drafts", "--exclude", "a/b/030*")
    assert changes(likeness.index()) == changes(likeness.index(photos)) == {}
    assert sorted(likeness.find(stranger)) == ["010.jpg", "011.jpg", "031.jpg"]
    assert likeness.index(photos, "--exclude", "")["added"] == 13
    likeness.index(photos, "--exclude", "0[01]*")
    assert sorted(likeness.find(stranger)) == ["020.jpg", "021.jpg", "030.jpg", "031.jpg"]
