"""`make install` and `make deb`, and what they leave."""

import os
import re
import subprocess
from pathlib import Path

import pexpect
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **variables):
    env = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    run("make", "-C", ROOT, "install", f"PREFIX={prefix}")
    return prefix


@pytest.fixture
def pictures(tmp_path):
    """PNG files, for which the decoder program has to be found."""
    (tmp_path / "pictures").mkdir()
    for name, colour in ("red", "#c00000"), ("crimson", "#c00010"), ("blue", "#0000c0"):
        Image.new("RGB", (64, 48), colour).save(tmp_path / f"pictures/{name}.png")
    return tmp_path / "pictures"


def test_the_program_searches(prefix, pictures, tmp_path):
    search = "search", pictures / "red.png", "--in", pictures, "-k1"
    found = run(prefix / "bin/likeness", *search, LIKENESS_INDEX=tmp_path / "index")
    assert found == f"{pictures}/crimson.png\n"


def test_a_program_builds_with_pkg_config(prefix, pictures, tmp_path):
    pkgconfig = prefix / "lib/pkgconfig"
    flags = run("pkg-config", "--cflags", "--libs", "likeness", PKG_CONFIG_PATH=pkgconfig).split()
    run("cc", "-Wall", "-Werror", ROOT / "examples/search.c", "-o", tmp_path / "mine", *flags)
    search = tmp_path / "index", pictures, pictures / "red.png"
    found = run(tmp_path / "mine", *search, LD_LIBRARY_PATH=prefix / "lib")
    assert "crimson.png" in found.splitlines()[0]


def test_the_library_exports_the_header_and_no_more(prefix):
    header = run("cc", "-E", "-P", prefix / "include/likeness.h")
    declared = set(re.findall(r"\b(lk_\w+)\(", header))
    exported = run("nm", "--dynamic", "--defined-only", "-j", prefix / "lib/liblikeness.so")
    assert set(exported.split()) == declared
    assert "[liblikeness.so.0]" in run("readelf", "--dynamic", prefix / "lib/liblikeness.so")


def test_the_manual_has_every_option_of_the_help(prefix):
    page = prefix / "share/man/man1/likeness.1"
    manual = run("groff", "-man", "-Tascii", "-P-cbou", "-rHY=0", "-rLL=500n", page)
    for line in run(prefix / "bin/likeness", "--complete", "").splitlines():
        command = line.split("\t")[0]
        assert f"likeness {command}" in manual
        for option in re.findall(r"--[a-z-]+", run(prefix / "bin/likeness", command, "--help")):
            assert option in manual


SHELLS = {
    "bash": ("bash --norc", "source {}/bash-completion/completions/likeness"),
    "zsh": ("zsh -f", "fpath+={}/zsh/site-functions; autoload compinit; compinit -uD"),
    "fish": ("fish --no-config", "source {}/fish/vendor_completions.d/likeness.fish"),
}
TYPED = {
    "sea": "search",
    "--index x sea": "--index x search",
    "search --metr": "search --metric",
    "search --method gab": "search --method gabor",
    "search --method=gab": "search --method=gabor",
    "eval --metric l1,hel": "eval --metric l1,hellinger",
    "tag exp": "tag export",
    "search cri": "search crimson.png",
    "search --queries cri": "search --queries crimson.png",
}


@pytest.mark.parametrize("name", SHELLS)
def test_tab_completes(prefix, pictures, tmp_path, name):
    command, setup = SHELLS[name]
    env = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "TERM": "dumb", "HOME": str(tmp_path)}
    with pexpect.spawn(command, cwd=pictures, env=env, encoding="utf-8", timeout=30) as shell:
        shell.setwinsize(24, 500)
        shell.sendline(setup.format(prefix / "share"))
        for typed, expected in TYPED.items():
            # Ctrl-A goes back to put a command that shows the line in front of it.
            shell.send(f"likeness {typed}\t; echo\x01printf '<%s>' \r")
            shell.expect(r"<likeness>(<\S+>)\r\n")
            assert shell.match[1] == "".join(f"<{word}>" for word in expected.split())


def test_the_package_holds_it_all(tmp_path):
    run("make", "-C", ROOT, "deb")
    package = max((ROOT / "build").glob("likeness_*.deb"), key=os.path.getmtime)
    assert "libvips" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path)
    assert run(tmp_path / "usr/bin/likeness", "--version").startswith("likeness ")
    for name in (
        "likeness-decoder",
        "likeness-server",
        "liblikeness.so.0",
        "likeness.1.gz",
        "_likeness",
    ):
        assert any(tmp_path.rglob(name)), name
