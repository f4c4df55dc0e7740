"""Fetching models, from a mock hub."""

import hashlib
import os
import shutil

import pytest
from conftest import Likeness, make_photos
from mock_hub import COMMIT, REPOSITORY, Hub
from tiny_models import write_model

WEIGHTS, CACHED = "model.safetensors", "models--facebook--dinov2-small"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("served"), "dinov2")


@pytest.fixture
def hub(served):
    with Hub(served) as hub:
        yield hub
        hub.shutdown()


@pytest.fixture
def user(hub, tmp_path):
    """The program, with a photo, no cache, and none of this machine's settings for downloads."""
    user = Likeness(tmp_path / "index")
    for name in list(user.env):
        if name.startswith("HF_") or name.lower().endswith("_proxy"):
            del user.env[name]
    user.env |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "home")}
    make_photos(tmp_path / "photos", 1)
    return user


@pytest.fixture
def fetch(user, tmp_path):
    def fetch(name="dinov2", status=0):
        command = "index", tmp_path / "photos", "-m", "moments", "--model", name
        return user.run(*command, status=status).stderr

    return fetch


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "home/hub" / CACHED


def source(user):
    return next(method["model"] for method in user.info()["methods"] if "model" in method)


def test_a_download_fills_the_usual_cache_once(user, fetch, hub, cache, served):
    fetch()
    weights, link = (served / WEIGHTS).read_bytes(), cache / "snapshots" / COMMIT / WEIGHTS
    assert link.read_bytes() == weights
    assert link.resolve() == cache / "blobs" / hashlib.sha256(weights).hexdigest()
    assert (cache / "refs/main").read_text() == COMMIT
    assert source(user) == f"{REPOSITORY}@{COMMIT}"
    hub.requests.clear()
    for name in "dinov2", REPOSITORY, source(user):
        fetch(name)
    assert hub.requests == []


def test_without_a_model_the_network_is_left_alone(user, hub, tmp_path):
    user.index(tmp_path / "photos", "-m", "moments")
    user.search("--text", "dog")
    assert hub.requests == [] and not (tmp_path / "home").exists()


@pytest.mark.parametrize("name", ["clip", "dinov2-gated"])
def test_tokenizers_and_shards_come_too(fetch, hub, tmp_path, name):
    hub.folder = write_model(tmp_path / "other", name)
    hub.repository = "laion/CLIP-ViT-B-32-laion2B-s34B-b79K" if name == "clip" else "some/model"
    fetch("clip" if name == "clip" else "some/model")
    (snapshot,) = tmp_path.glob("home/hub/*/snapshots/*")
    assert {f.name for f in snapshot.iterdir()} == {f.name for f in hub.folder.iterdir()}


def test_a_named_revision_is_looked_up_and_shares_what_is_unchanged(user, fetch, hub):
    fetch()
    later = "ab" * 20
    hub.revisions |= {"refs/pr/1": later, later: later}
    fetch(f"{REPOSITORY}@refs/pr/1")
    assert source(user).endswith(later) and hub.ranges() == [None]


def test_a_transfer_that_breaks_is_taken_up(fetch, hub):
    hub.mishap = lambda data: data[:700_000]
    fetch()
    assert hub.ranges() == [None, "bytes=700000-", "bytes=1400000-"]


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_the_next_run_goes_on_from_a_failed_one(fetch, hub, takes_ranges):
    sizes = iter([1000, 0])
    hub.mishap = lambda data: data[: next(sizes)]
    assert f"cannot download {WEIGHTS}" in fetch(status=1)
    hub.mishap, hub.takes_ranges, hub.requests = bytes, takes_ranges, []
    fetch()
    assert hub.ranges() == ["bytes=1000-"] + [None] * (not takes_ranges)


def test_what_fails_its_checksum_is_not_kept(fetch, hub, cache):
    hub.mishap = lambda data: data[:-1] + bytes([data[-1] ^ 1])
    assert "checksum" in fetch(status=1)
    assert not list(cache.glob("**/*.incomplete")) and not list(cache.glob(f"**/{WEIGHTS}"))
    hub.mishap = bytes
    fetch()


def test_a_model_damaged_in_the_cache_can_be_fetched_again(fetch, cache):
    fetch()
    os.truncate(cache / "snapshots" / COMMIT / WEIGHTS, 5000)
    assert f"delete {cache} " in fetch(status=1)
    shutil.rmtree(cache)
    fetch()


def test_a_terminal_shows_progress(user, hub, tmp_path):
    hub.delay = 0.15
    shown = user.on_terminal("index", tmp_path / "photos", "-m", "dinov2", "--model", "dinov2")
    assert "downloading" in shown


def test_offline_only_the_cache_is_used(user, fetch, hub):
    user.env["HF_HUB_OFFLINE"] = "1"
    assert "HF_HUB_OFFLINE" in fetch(status=1) and hub.requests == []
    user.env["HF_HUB_OFFLINE"] = "0"
    fetch()
    user.env["HF_HUB_OFFLINE"], hub.requests = "True", []
    fetch("dinov2@main")
    assert hub.requests == []


@pytest.mark.parametrize(
    ("variable", "below"), [("HF_HUB_CACHE", "."), ("XDG_CACHE_HOME", "huggingface/hub")]
)
def test_the_cache_may_be_elsewhere(user, fetch, tmp_path, variable, below):
    del user.env["HF_HOME"]
    user.env |= {"HOME": str(tmp_path), variable: str(tmp_path / "there")}
    fetch()
    assert (tmp_path / "there" / below / CACHED / "snapshots" / COMMIT / WEIGHTS).exists()


def test_a_proxy_is_used(user, fetch, hub):
    user.env["http_proxy"] = hub.url
    fetch()
    assert all(path.startswith("http://") for _, path, _ in hub.requests)


def test_a_token_goes_to_the_hub_and_not_to_its_store(user, fetch, hub):
    user.env["HF_TOKEN"] = "made-up"
    fetch()
    sent = {("/store/" in path, headers["Authorization"]) for _, path, headers in hub.requests}
    assert sent == {(False, "Bearer made-up"), (True, None)}


@pytest.mark.parametrize(("status", "advice"), [(401, "HF_TOKEN"), (404, "name"), (503, "later")])
def test_a_refusal_says_what_to_do(user, fetch, hub, status, advice):
    hub.refusal = status
    (line,) = fetch(status=1).splitlines()
    assert advice in line and not user.directory.exists()


def test_no_weights_are_fetched_for_a_model_that_cannot_run(fetch, hub, tmp_path):
    hub.folder = write_model(tmp_path / "vit", "dinov2", lambda c, _: c.update(model_type="vit"))
    assert "choose a DINOv2 or CLIP model" in fetch(status=1) and hub.ranges() == []


@pytest.mark.parametrize("name", ["dino", "a/b/c", "a/b@../c", ""])
def test_a_malformed_name_is_not_sent(fetch, hub, name):
    assert "OWNER/NAME" in fetch(name, status=2) and hub.requests == []


def test_a_commit_that_is_no_hash_is_not_made_a_path(fetch, hub, cache):
    hub.revisions["main"] = "../elsewhere"
    assert "names no commit" in fetch(status=1) and not cache.exists()
