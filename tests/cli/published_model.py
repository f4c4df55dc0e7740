"""The published DINOv2, fetched as a user would. It needs the network: `make test ONLY=online`."""

import platform

import pytest
from tiny_models import cosines, exported, photographs, reference, save_all


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_all(tmp_path_factory.mktemp("published") / "photographs", photographs())


@pytest.mark.parametrize(("precision", "least"), [("f32", 0.9999), ("bf16", 0.99), ("int8", 0.99)])
def test_dinov2_agrees_with_transformers(likeness, folder, precision, least):
    likeness.index(folder, "--model", "dinov2", "--method", "dinov2", "--precision", precision)
    theirs = reference("facebook/dinov2-small")["images"]
    assert min(cosines(exported(likeness, "dinov2").values(), theirs)) > least


@pytest.mark.skipif(platform.machine() != "x86_64", reason="bytes are used on x86-64 alone")
def test_bytes_are_close_enough_without_vnni(likeness, folder):
    likeness.env["ONEDNN_MAX_CPU_ISA"] = "AVX2"
    likeness.index(folder, "--model", "dinov2", "--method", "dinov2")
    assert "(int8)" in likeness.run("info").stdout
    theirs = reference("facebook/dinov2-small")["images"]
    assert min(cosines(exported(likeness, "dinov2").values(), theirs)) > 0.99
