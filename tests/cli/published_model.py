"""The published DINOv2, fetched as a user would. It needs the network: `make test ONLY=online`."""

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
