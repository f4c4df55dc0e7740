"""Files of vectors: reading them as they are really saved, import, export, and searching them."""

import signal
import struct
import time

import numpy as np
import pytest
from conftest import Likeness, path_of
from scipy.spatial.distance import cdist

NAMES = ["005", "b.jpg", "my photo.jpg", "dé/f.png"]
VALUES = np.array([[1.5, -2, 300], [0.25, 1e-3, 7], [-0.5, 12.125, 0], [4, 5, 6.75]], np.float32)


def table(separator=" ", mark=".", end="\n", form="{}"):
    rows = zip(NAMES, VALUES, strict=True)
    fields = ([name, *(f"{v:g}".replace(".", mark) for v in row)] for name, row in rows)
    return "".join(separator.join(map(form.format, row)) + end for row in fields)


def exported(likeness, method="v"):
    """The names and the matrix that the index holds."""
    file = likeness.directory.with_name("out.npy")
    likeness.run("export", "--method", method, "--output", file)
    matrix, names = np.load(file), file.with_name("out.npy.names")
    if not names.exists():
        return [str(n) for n in range(len(matrix))], matrix
    return [name.strip('"') for name in names.read_text().splitlines()], matrix


def take(likeness, contents, *args, name="v.txt", **options):
    file = likeness.directory.with_name(name)
    file.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return likeness.run("import", file, *args, **options)


def take_matrix(likeness, matrix, *args, **options):
    np.save(likeness.directory.with_name("v.npy"), matrix)
    return likeness.run("import", likeness.directory.with_name("v.npy"), *args, **options)


def random_matrix(rows, width, seed=0):
    return np.random.default_rng(seed).standard_normal((rows, width), np.float32)


SAVED = {
    "plain": table(),
    "tabs": table("\t"),
    "commas": table(","),
    "commas and spaces": table(", "),
    "aligned": table("   ", form=" {}"),
    "semicolons and decimal commas": table(";", ","),
    "blanks and decimal commas": table(" ", ","),
    "quoted decimal commas": table(",", ",", form='"{}"'),
    "a tab after the name": table().replace("g ", "g\t").replace("005 ", "005\t"),
    "typeset minus signs": table("\t").replace("\t-", "\t\u2212"),
    "CRLF": table(end="\r\n"),
    "CR": table(end="\r"),
    "no last newline": table().rstrip(),
    "BOM": "\ufeff" + table(),
    "UTF-16": table("\t", end="\r\n").encode("utf-16"),
    "blank lines": "\n" + table(end="\n \n"),
    "empty cells": table(",", end=",,\n") + ",,,,,\n",
    "header": "name f1 f2 f3\n" + table(),
    "header from pandas": ",0,1,2\n" + table(","),
    "title and header": "Colour features, autumn 2007\n\nfile;a;b;c\n" + table(";"),
    "shape from word2vec": "4 3\n" + table(),
    "comments": "# made by hand\n" + table(end="\n# 1 2 3\n"),
}


@pytest.mark.parametrize("way", SAVED)
def test_text_reads_the_same_however_it_is_saved(likeness, way):
    take(likeness, SAVED[way])
    names, matrix = exported(likeness)
    assert names == NAMES
    assert np.array_equal(matrix, VALUES)


@pytest.mark.parametrize("form", ["%.18e", "%.9g", "%.3f", "%+.5g", "%.25f"])
def test_numbers_read_as_numpy_reads_them(likeness, tmp_path, form):
    scales = 10.0 ** np.random.default_rng(1).integers(-12, 12, (300, 70))
    np.savetxt(tmp_path / "v.txt", random_matrix(300, 70) * scales, form)
    likeness.run("import", tmp_path / "v.txt")
    assert np.array_equal(exported(likeness)[1], np.loadtxt(tmp_path / "v.txt", np.float32))


@pytest.mark.parametrize("kind", ["<f2", ">f4", "<f8", "i1", ">i2", "<i8", "u1", ">u4", "?"])
@pytest.mark.parametrize("order", "CF")
def test_numpy_arrays_of_every_kind(likeness, kind, order):
    values = random_matrix(700, 400) * 20
    matrix = (abs(values) if "u" in kind else values).astype(kind, order=order)
    take_matrix(likeness, matrix)
    names, back = exported(likeness)
    assert names == [str(n) for n in range(700)]
    assert np.array_equal(back, matrix.astype(np.float32))


@pytest.mark.parametrize("suffix", ["txt", "csv", "tsv", "npy", "fvecs"])
def test_export_then_import_loses_nothing(likeness, tmp_path, suffix):
    names = [b"1.5", b"a 2", b'say "x"', b"two\nlines", b"# a", b"caf\xe9", b" ,;\t|", b'"', b"nan"]
    bits = np.random.default_rng(2).integers(0, 0x58000000, (len(names), 500), np.uint32)
    bits[:, ::2] |= 0x80000000
    bits[0, :3] = 0, 0x80000000, 1
    (tmp_path / "v.npy.names").write_bytes(
        b"".join(b'"%s"\n' % name.replace(b'"', b'""') for name in names)
    )
    take_matrix(likeness, bits.view(np.float32))
    likeness.run("export", "-m", "v", "-o", tmp_path / f"w.{suffix}")
    likeness.run("import", tmp_path / f"w.{suffix}")
    likeness.run("export", "-m", "w", "-o", tmp_path / "back.npy")
    assert np.array_equal(np.load(tmp_path / "back.npy").view(np.uint32), bits)
    found = {bytes(path_of(hit)) for hit in likeness.search("1.5", "-m", "w")}
    assert found == set(names[1:])
    assert likeness.info()["items"] == len(names)


@pytest.mark.parametrize("name", [b"id", b"\xff\xfe", b"\xef\xbb\xbfa", b"#", b"-1"])
def test_a_first_row_is_exported_so_as_not_to_pass_for_a_header(likeness, tmp_path, name):
    take(likeness, b'"%s" 0 1 2\n7 3 4 5\n' % name)
    likeness.run("export", "-m", "v", "-o", tmp_path / "w.txt")
    (hit,) = likeness.search("--features", tmp_path / "w.txt", "7")
    assert (bytes(path_of(hit)), hit["distance"]) == (name, 9)


def test_fvecs_are_as_others_write_them(likeness, tmp_path):
    written = b"".join(struct.pack("<i3f", 3, *row) for row in VALUES)
    take(likeness, written, name="v.fvecs")
    likeness.run("export", "-m", "v", "-o", tmp_path / "out.fvecs")
    assert (tmp_path / "out.fvecs").read_bytes() == written
    assert np.array_equal(exported(likeness)[1], VALUES)


MANY = "".join(f"r{n} 1 2\n" for n in range(5000))
FLAWED = [
    ("v.txt", "a 1 2\nb 1\nc 3 4\n", "v.txt:2: this row has 1 value where others have 2"),
    ("v.txt", "a 1 2\n\nb 1 2 3\nc 3 4\n", "v.txt:3: this row has 3 values"),
    ("v.txt", "a 0.5\nb 1 2 3 4 5\nc 1 2 3 4 5\n", "v.txt:1: this row has 1 value"),
    ("v.txt", "a 1 x\nb 1 2\nc 3 4\n", "v.txt:1: value 2 is 'x'"),
    ("v.txt", "a NA NA\nb 1 2\nc 3 4\n", "v.txt:1: value 1 is NaN"),
    ("v.txt", "a 1 2\nb NaN 2\n", "v.txt:2: value 1 is NaN"),
    ("v.txt", "a 1 2\nb 1 -2e15\n", "v.txt:2: value 2 is past the limit"),
    ("v.txt", "a 1 2\nb 3 4\na 5 6\n", "v.txt:3: the name 'a' is repeated"),
    ("v.txt", MANY + "r7 1 2\n" + MANY.replace("r", "s"), "v.txt:5001: the name 'r7' is repeated"),
    ("v.txt", MANY.replace("r9 ", "r8 "), "v.txt:10: the name 'r8' is repeated"),
    ("v.csv", "a,1,2,3\nb,1,,3\n", "v.csv:2: value 2 is ''"),
    ("v.csv", "a;1,5;2,5\nb;1.234;2,5\n", "v.csv:2: value 1 is '1.234'"),
    ("v.csv", "a,1,2\n,3,4\n", "v.csv:2: this row has no name"),
    ("v.csv", 'a,1,2\n"b,3,4\n', "v.csv:2: a quotation mark is never closed"),
    ("v.txt", "", "holds no vectors"),
    ("v.txt", b"PK\3\4\0\0", "not text"),
    ("v.npy", "a 1 2\n", "not a NumPy array"),
    ("v.fvecs", struct.pack("<i2fif", 2, 1, 2, 2, 1), "row 1 is cut short"),
    ("v.fvecs", struct.pack("<i2fif", 2, 1, 2, 1, 1), "row 1 has 1 values"),
    ("v.fvecs", struct.pack("<i", -1), "the limit is"),
]


@pytest.mark.parametrize(("name", "contents", "message"), FLAWED, ids=[f[2] for f in FLAWED])
def test_a_flaw_is_placed_and_changes_nothing(likeness, name, contents, message):
    take(likeness, table())
    assert message in take(likeness, contents, name=name, status=1).stderr
    assert exported(likeness)[0] == NAMES
    assert likeness.info()["items"] == len(NAMES)


def test_arrays_that_are_no_vectors_are_refused(likeness):
    assert "not a matrix" in take_matrix(likeness, np.ones((2, 2, 2)), status=1).stderr
    assert "real numbers" in take_matrix(likeness, np.ones((2, 2), complex), status=1).stderr
    assert "row 1: value 1 is NaN" in take_matrix(likeness, [[1], [np.nan]], status=1).stderr
    likeness.directory.with_name("v.npy.names").write_text("a\n")
    assert "fewer names" in take_matrix(likeness, np.ones((2, 2)), status=1).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_first_import_that_is_stopped_leaves_room_for_the_next(likeness, stop):
    with likeness.start("import", "/dev/stdin", "--as", "v", stdin=-1, bufsize=0) as process:
        process.stdin.write("".join(f"r{n}{' 1' * 100}\n" for n in range(30000)).encode())
        assert "no index" in likeness.run("info", status=1).stderr
        process.send_signal(stop)
        time.sleep(0.05)
        process.stdin.close()
        assert process.wait() == -stop
    take(likeness, table())
    assert likeness.info()["items"] == len(NAMES)
    assert likeness.sql("PRAGMA journal_mode") == [("wal",)]


def test_replacing_appending_and_removing(likeness):
    matrix = random_matrix(300, 5)
    take_matrix(likeness, matrix)
    assert "in place of the 300" in take_matrix(likeness, matrix[:100]).stdout
    assert likeness.info()["items"] == 100
    likeness.search("0", "-m", "v")
    take_matrix(likeness, matrix[100:], "--append")
    assert exported(likeness)[0] == [str(n) for n in range(300)]
    nearest = cdist(matrix[:1], matrix, "cityblock")[0].argsort()[1:21]
    assert likeness.find("0", "-m", "v") == list(map(str, nearest))
    assert "has 5" in take_matrix(likeness, matrix[:, :4], "--append", status=1).stderr
    likeness.run("check")
    assert likeness.json("remove", "--method", "v") == [{"removed": 300}]
    assert likeness.info()["items"] == 0


def test_names_of_methods(likeness):
    for name in "moments", "a+b", "x" * 65:
        take(likeness, table(), "--as", name, status=2)
    take(likeness, table(), name="my colours.txt")
    assert "my_colours" in likeness.run("search", "005", "-m", "colours", status=2).stderr


def test_rows_and_photos_share_an_index(indexed, photos):
    before = indexed.search(photos / "000.jpg")
    take(indexed, table())
    indexed.index("--prune")
    assert indexed.search(photos / "000.jpg") == before
    assert indexed.find("005", "-m", "v") == ["b.jpg", "f.png", "my photo.jpg"]
    indexed.run("check")


def test_vectors_attach_to_indexed_files(indexed, photos, tmp_path):
    indexed.run("export", "-m", "moments", "-o", tmp_path / "copy.txt")
    assert indexed.json("import", tmp_path / "copy.txt")[0]["attached"] == 12
    short = (tmp_path / "copy.txt").read_text().replace(f"{photos}/", "").replace(".jpg", "")
    take(indexed, short, "--attach")
    query = photos / "003.jpg", "--metric", "l1", "-m"
    assert indexed.search(*query, "copy") == indexed.search(*query, "moments")
    assert indexed.search(*query, "v+gabor") == indexed.search(*query, "moments+gabor")
    assert "v.txt:1: 'x' is not in" in take(indexed, "x 1\n", "--attach", status=1).stderr


def test_export_spares_an_indexed_file(indexed, photos):
    before = (photos / "000.jpg").read_bytes()
    indexed.run("export", "-m", "moments", "-o", photos / "000.jpg", status=2)
    assert (photos / "000.jpg").read_bytes() == before


def test_a_feature_file_is_searched_with_no_index(likeness, tmp_path):
    (tmp_path / "moments.txt").write_text(table())
    hits = likeness.search("--features", tmp_path / "moments.txt", "b")
    assert [hit["name"] for hit in hits] == [NAMES[n] for n in (3, 2, 0)]
    assert hits[0]["distance"] == pytest.approx(abs(VALUES[1] - VALUES[3]).sum())
    unknown = likeness.run("search", "--features", tmp_path / "moments.txt", "c", status=1)
    assert "'c' is not in the collection" in unknown.stderr
    assert not likeness.directory.exists()


SCALINGS = {
    "none": lambda x, base: x,
    "zscore": lambda x, base: (x - base.mean(0)) / base.std(0),
    "minmax": lambda x, base: np.maximum(0, x - base.min(0)) / np.ptp(base, 0),
    "unit": lambda x, base: x / np.linalg.norm(x, axis=1, keepdims=True),
}


@pytest.mark.parametrize("how", SCALINGS)
def test_query_vectors_are_rescaled_with_the_rows(tmp_path, how):
    likeness, matrix = Likeness(tmp_path / "index"), random_matrix(210, 9) * np.arange(1, 10) + 3
    base, queries = matrix[10:], matrix[:10]
    take_matrix(likeness, base)
    np.save(tmp_path / "q.npy", queries)
    answers = likeness.json("search", "--vectors", tmp_path / "q.npy", "-k", 5, "--normalize", how)
    right = cdist(SCALINGS[how](queries, base), SCALINGS[how](base, base), "cityblock")
    assert [answer["query"] for answer in answers] == list("0123456789")
    for answer, row in zip(answers, right, strict=True):
        assert [int(hit["name"]) for hit in answer["results"]] == row.argsort()[:5].tolist()
        assert answer["results"][0]["distance"] == pytest.approx(row.min(), 1e-5)


def test_query_vectors_must_suit_the_method(likeness, tmp_path):
    take_matrix(likeness, np.ones((3, 2)))
    (tmp_path / "long.txt").write_text("q 1 2 3\n")
    (tmp_path / "negative.txt").write_text("q 1 -2\n")
    failed = likeness.run("search", "--vectors", tmp_path / "long.txt", status=1)
    assert "has 3 values, but v has 2" in failed.stderr
    chi2 = "--vectors", tmp_path / "negative.txt", "--metric", "chi2"
    assert "negative" in likeness.run("search", *chi2, status=1).stderr


@pytest.mark.parametrize("name", ["moments", "dinov2"])
def test_vectors_outlast_a_new_built_in_method_of_their_name(likeness, photos, tmp_path, name):
    likeness.run("import", "/dev/stdin", "--as", "v", stdin=table())
    likeness.sql("UPDATE method SET name = ?", name)
    assert f"remove --method {name}" in likeness.run("index", photos, status=1).stderr
    likeness.run("export", "--method", name, "--output", tmp_path / "kept.npy")
    likeness.run("import", tmp_path / "kept.npy", "--as", "v")
    likeness.run("remove", "--method", name)
    likeness.index(photos, "--method", "moments")
    names, matrix = exported(likeness)
    assert (names, matrix.tolist()) == (NAMES, VALUES.tolist())
