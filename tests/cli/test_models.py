"""Learned methods, on tiny models with random weights, against what transformers gives for them."""

import json
import shutil

import numpy as np
import pytest
from conftest import Likeness, changes, names
from tiny_models import (
    MODELS,
    SENTENCES,
    cosines,
    exported,
    pictures,
    reference,
    save_all,
    vocabulary,
    waves,
    write_model,
)

NAMED = {"dog.png": 10, "red bus.png": 11, "red kite at night.png": 12}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """A folder with each model, and one of the pictures in the reference."""
    shelf = tmp_path_factory.mktemp("models")
    for name in MODELS:
        write_model(shelf / name, name)
    save_all(shelf / "pictures", pictures())
    return shelf


@pytest.fixture(scope="module")
def album(shelf):
    """Pictures with no words but numbers, and three whose names say something."""
    seeds = {f"{seed}.jpg": seed for seed in range(100, 130)} | NAMED
    return save_all(shelf / "album", {name: waves(seed, 64, 64) for name, seed in seeds.items()})


@pytest.fixture(scope="module")
def both(shelf, album):
    """The program, on an index of `album` with both families."""
    likeness = Likeness(shelf / "index")
    likeness.index(album, "-m", "moments", "--model", shelf / "dinov2", "--model", shelf / "clip")
    return likeness


@pytest.fixture
def model(shelf, tmp_path):
    """A DINOv2 that the test may change."""
    return shutil.copytree(shelf / "dinov2", tmp_path / "model")


def learn(likeness, folder, model, *options, method="dinov2", **more):
    return likeness.run("index", folder, "--model", model, "-m", method, *options, **more)


def record(likeness, method="dinov2"):
    return next(entry for entry in likeness.info()["methods"] if entry["name"] == method)


def redraw(config, tensors):
    tensors["layernorm.weight"] *= np.linspace(0, 2, 128)


@pytest.mark.parametrize(("precision", "least"), [("f32", 0.9999), ("bf16", 0.999), ("int8", 0.99)])
@pytest.mark.parametrize("name", MODELS)
def test_images_are_embedded_as_in_transformers(likeness, shelf, name, precision, least):
    method = MODELS[name][0]
    learn(likeness, shelf / "pictures", shelf / name, "--precision", precision, method=method)
    assert min(cosines(exported(likeness, method).values(), reference(name)["images"])) > least


@pytest.mark.parametrize("isa", ["SSE41", "AVX2", "AVX512_CORE"])
def test_older_processors_agree(likeness, shelf, isa):
    likeness.env["ONEDNN_MAX_CPU_ISA"] = isa
    learn(likeness, shelf / "pictures", shelf / "dinov2")
    assert min(cosines(exported(likeness, "dinov2").values(), reference("dinov2")["images"])) > 0.99


def save_as_newer_versions_do(folder):
    framing = folder / "preprocessor_config.json"
    (folder / "processor_config.json").write_text(f'{{"image_processor": {framing.read_text()}}}')
    framing.unlink()
    merges = [line.split() for line in (folder / "merges.txt").read_text().splitlines()[1:]]
    whole = {"added_tokens": [{"id": 1}], "model": {"vocab": vocabulary(), "merges": merges}}
    (folder / "tokenizer.json").write_text(json.dumps(whole, indent=1))
    (folder / "vocab.json").unlink()


@pytest.mark.parametrize(("name", "newer"), [("clip", False), ("clip-gelu", True)])
def test_words_are_embedded_as_in_transformers(likeness, album, tmp_path, name, newer):
    """A sentence's embedding follows from its distances to enough images."""
    folder = write_model(tmp_path / "clip", name)
    if newer:
        save_as_newer_versions_do(folder)
    learn(likeness, album, folder, "--exclude", "*.png", method="clip")
    images, found = exported(likeness, "clip"), []
    for sentence in SENTENCES:
        hits = likeness.search("--text", sentence, "-k", 99)
        rows, nearness = [images[name] for name in names(hits)], [1 - h["distance"] for h in hits]
        found.append(np.linalg.lstsq(rows, nearness, rcond=None)[0])
    assert min(cosines(found, reference(name)["texts"])) > 0.9999


def test_the_newer_file_of_settings_is_read(likeness, shelf, tmp_path):
    save_as_newer_versions_do(write_model(tmp_path / "clip", "clip"))
    learn(likeness, shelf / "pictures", tmp_path / "clip", "--precision", "f32", method="clip")
    assert min(cosines(exported(likeness, "clip").values(), reference("clip")["images"])) > 0.9999


def test_a_precision_that_loses_too_much_is_passed_over(likeness, shelf, tmp_path):
    def drown(config, tensors):
        """One huge value that no layer uses leaves the others few levels of a byte."""
        tensors["encoder.layer.0.norm2.bias"][0] = 2000
        tensors["encoder.layer.0.mlp.fc1.weight"][:, 0] = 0

    learn(likeness, shelf / "pictures", write_model(tmp_path / "model", "dinov2", drown))
    assert record(likeness)["precision"] != "int8"


def test_examples_go_by_dinov2_and_then_clip(likeness, shelf):
    def default():
        return likeness.json("search", shelf / "pictures/0.png")[0]["method"]

    likeness.index(shelf / "pictures", "-m", "look", "--model", shelf / "clip")
    assert default() == "clip"
    likeness.index("--model", shelf / "dinov2")
    assert default() == "dinov2"
    for method in "dinov2", "clip":
        likeness.run("remove", "--method", method)
    assert default() == "look"
    assert "likeness index --model dinov2" in likeness.run("info").stdout
    likeness.run("check")


def test_a_new_example_is_embedded_as_the_collection_was(both, tmp_path):
    waves(10, 64, 64).save(tmp_path / "twin.bmp")
    first = both.search(tmp_path / "twin.bmp")[0]
    assert names([first]) == ["dog.png"] and first["distance"] < 1e-6


def test_words_and_meaning_share_a_ranking(both):
    hits = both.search("--text", "red", "-k", 99)
    sources = {
        name: hit["matches"][0]["source"] for name, hit in zip(names(hits), hits, strict=True)
    }
    literal = both.find("--text", "red", "--literal")
    assert sorted(literal) == ["red bus.png", "red kite at night.png"]
    assert sources == dict.fromkeys(sources, "meaning") | dict.fromkeys(literal, "file name")
    assert len(hits) == 33 and names(hits)[0] in literal


def test_phrases_and_minus_signs_still_filter(both):
    assert both.find("--text", '"red bus" in town') == ["red bus.png"]
    assert both.find("--text", '"blue bus"') == []
    everything = both.find("--text", "sunset", "-k", 99)
    kept = [name for name in everything if "red" not in name]
    assert both.find("--text", "sunset -red", "-k", 99) == kept


def test_words_examples_and_not_combine(both, album):
    vectors, left_out = exported(both, "dinov2"), ("100.jpg", "101.jpg")
    meant = both.search("--text", "sunset", "-k", 99)
    order = names(meant)

    def standard(values):
        return (values - np.mean(values)) / np.std(values)

    like, unlike = ([1 - vectors[name] @ vectors[other] for name in order] for other in left_out)
    fused = standard([hit["distance"] for hit in meant]) + standard(like) - standard(unlike) / 2
    expected = [order[n] for n in np.argsort(fused) if order[n] not in left_out]
    query = album / left_out[0], "--not", album / left_out[1], "--text", "sunset"
    assert both.find(*query, "-k", 99) == expected


@pytest.mark.parametrize("literal", [(), ("--literal",)])
def test_eval_ranks_clues_as_search_does(both, album, tmp_path, literal):
    queries = {
        "a": ["--text", "a red sunset, at sea"],
        "b": ["--text", '"red kite"'],
        "c": ["--text", "dog", album / "100.jpg", "--not", album / "101.jpg"],
    }
    lines = 'a text a red sunset, at sea\nb text "red kite"\nc text dog\nc example 100\nc not 101\n'
    (tmp_path / "clues").write_text(lines)
    (tmp_path / "qrels").write_text("".join(f"{query} 0 red%20bus 1\n" for query in queries))
    options = "--clues", tmp_path / "clues", "--qrels", tmp_path / "qrels", *literal
    both.run("eval", *options, "--run", tmp_path / "run", "--report", tmp_path / "report.html")
    run = [line.split() for line in (tmp_path / "run").read_text().splitlines()]
    for query, clues in queries.items():
        ranked = [row[2].replace("%20", " ").split("/")[-1] for row in run if row[0] == query]
        found = both.find(*clues, *literal, "-k", 99)
        assert [name.split(".")[0] for name in ranked] == [name[:-4] for name in found]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("a text dog\na txet cat\n", "sketch"),
        ("a txet cat\na text dog\n", "no known kind"),
        ("a\u00a0text cat\na text dog\n", "no known kind"),
        ("query,kind,value,note\na,text,dog,mine\n", "only the columns"),
        ("b text dog\n", "'a' has no line"),
        ("a example nowhere.jpg\n", "nowhere.jpg"),
    ],
)
def test_eval_names_a_flaw_in_the_clues(both, tmp_path, lines, reason):
    (tmp_path / "clues").write_text(lines)
    (tmp_path / "qrels").write_text("a 0 dog 1\n")
    options = "--clues", tmp_path / "clues", "--qrels", tmp_path / "qrels"
    assert reason in both.run("eval", *options, status=1).stderr


def test_only_commands_that_run_a_model_load_onednn(both, album):
    def loaded(*args):
        return both.run(*args, env=both.env | {"LD_DEBUG": "files"}).stderr

    for command in ("search", album / "dog.png"), ("index",), ("info",):
        assert "libdnnl" not in loaded(*command)
    by_words = loaded("search", "--text", "dog")
    assert "libdnnl" in by_words and "libcurl" not in by_words


def test_a_moved_model_is_named_again_and_nothing_is_redone(likeness, shelf, model, stranger):
    learn(likeness, shelf / "pictures", model)
    moved = model.rename(model.with_name("moved"))
    assert len(likeness.search(shelf / "pictures/0.png")) == 3
    assert "name it again" in likeness.run("search", stranger, status=1).stderr
    assert changes(likeness.index("--model", moved)) == {}
    assert len(likeness.search(stranger)) == 4


def test_two_models_are_never_mixed(likeness, shelf, model, stranger, tmp_path):
    learn(likeness, shelf / "pictures", model)
    before = record(likeness)["fingerprint"]
    write_model(model, "dinov2", redraw)
    assert "has changed" in likeness.run("search", stranger, status=1).stderr
    assert likeness.index()["decoded"] == 4
    assert record(likeness)["fingerprint"] != before
    fresh = Likeness(tmp_path / "fresh")
    learn(fresh, shelf / "pictures", model)
    assert fresh.search(stranger) == likeness.search(stranger)
    assert likeness.index("--model", shelf / "dinov2-gated")["decoded"] == 4
    assert record(likeness)["dimensions"] == 64


def test_two_models_of_one_family_are_refused(likeness, shelf):
    second = "--model", shelf / "dinov2-gated"
    refusal = learn(likeness, shelf / "pictures", shelf / "dinov2", *second, status=2).stderr
    assert "one dinov2 model" in refusal


def test_a_learned_method_needs_its_model(likeness, shelf):
    refusal = likeness.run("index", shelf / "pictures", "-m", "clip", status=2).stderr
    assert "--model clip" in refusal


def setting(**values):
    return lambda folder: write_model(folder, "dinov2", lambda config, _: config.update(values))


def spoiled(name):
    return lambda folder: write_model(folder, "dinov2", lambda _, t: t[name].put(5, np.nan))


def edited(file, edit):
    return lambda folder: (folder / file).write_bytes(edit((folder / file).read_bytes()))


WEIGHTS = "model.safetensors"
FLAWS = {
    "cut short": edited(WEIGHTS, lambda data: data[:-9]),
    "no safetensors header": edited(WEIGHTS, lambda data: b"<html>" + data),
    "git lfs pull": edited(WEIGHTS, lambda _: b"version https://git-lfs.github.com/spec/v1\n"),
    "F32, F16 or BF16": edited(WEIGHTS, lambda data: data.replace(b'"F32"', b'"I32"')),
    "only format": lambda folder: (folder / WEIGHTS).rename(folder / "pytorch_model.bin"),
    "config.json, line 1": edited("config.json", lambda data: data[:40]),
    "choose a DINOv2 or CLIP model": setting(model_type="vit"),
    "hidden_act": setting(hidden_act="relu"),
    "num_attention_heads": setting(num_attention_heads=3),
    "does not fit config.json": setting(hidden_size=64),
    "encoder.layer.2": setting(num_hidden_layers=3),
    "weights are damaged": spoiled("encoder.layer.1.mlp.fc2.weight"),
    "no usable numbers": spoiled("encoder.layer.0.attention.attention.query.weight"),
}


@pytest.mark.parametrize("reason", FLAWS)
def test_a_flawed_model_is_refused_and_changes_nothing(both, model, reason):
    before = both.sql("SELECT * FROM model")
    FLAWS[reason](model)
    (line,) = both.run("index", "--model", model, status=1).stderr.splitlines()
    assert reason in line and str(model) in line
    assert both.sql("SELECT * FROM model") == before


@pytest.mark.parametrize(
    ("reason", "edit"),
    [
        ("vocab.json is damaged", lambda data: data[:-40]),
        ("tokens that its weights lack", lambda data: data.replace(b":7,", b":70000,")),
        ("is not CLIP's", lambda data: data.replace(b"startoftext", b"s")),
    ],
)
def test_a_flawed_tokenizer_is_found_before_indexing(likeness, shelf, tmp_path, reason, edit):
    edited("vocab.json", edit)(write_model(tmp_path / "clip", "clip"))
    refusal = learn(likeness, shelf / "pictures", tmp_path / "clip", method="clip", status=1).stderr
    assert reason in refusal
