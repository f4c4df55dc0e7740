"""The examples in the docs and in --help, as a shell would run them, and the library's page."""

import re
import subprocess

import numpy as np
import pytest
import recordings
import solids
from conftest import PROGRAM, ROOT, TIMEOUT, Likeness, make_photos
from labelled import xmp
from scenes import scene

# These need the network or never end, so they are only parsed.
NOT_RUN = re.compile(r"likeness serve| --model ")
# `build/likeness` and `likeness` are both this program, and nothing goes to a real trash.
PRELUDE = 'set -exo pipefail; likeness() { "$PROGRAM" "$@" $PARSE_ONLY; }; PATH=~/bin:$PATH'

CODE = re.compile(r"^```\w*\n(.*?)^```|^ {4}([^\n]+)", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\s*(?:\$ |build/)?((?:(?:.*\| )?likeness|cd|mv) .*?)(?: &)?$", re.MULTILINE)
INPUT = re.compile(r"(?<!--output)(?<!-o)(?<!--plot) '?([\w-]+(\.\w+))")
ROWS = [f"{n:03}" for n in range(8)]


def commands_in(code):
    return COMMAND.findall(code.replace("\\\n", ""))


def help_text(*words):
    return Likeness("unused").run(*words).stdout


def list_examples():
    """The commands of each page, and of each command's help."""
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    code = {page.name: "\n".join(map("".join, CODE.findall(page.read_text()))) for page in pages}
    for command in re.findall(r"(?m)^\w+", help_text("--complete", "")):
        code[command] = help_text(command, "--help").partition("\nExamples:")[2]
    return {source: commands_in(text) for source, text in code.items() if commands_in(text)}


def vectors(seed):
    return np.random.default_rng(seed).random((20, 4))


def features(seed):
    return "".join(f"{name} {seed}.5 {int(name) ** 2}\n" for name in ROWS)


def write_mesh(path, seed):
    triangles = solids.revolved(solids.PROFILES["vase"], 8 + seed)
    path.write_bytes(getattr(solids, path.suffix[1:])(triangles))


def write_sound(path, seed):
    recordings.encode(path, recordings.tune(seed, 4))


# Any file that an example names with one of these extensions is made for it.
MAKERS = {
    ".jpg .png": lambda path, seed: scene(seed).save(path),
    ".npy": lambda path, seed: np.save(path, vectors(seed)),
    ".stl .obj .ply": write_mesh,
    ".wav .mp3 .flac": write_sound,
    ".mp4": lambda path, seed: recordings.film(path, recordings.shots([seed])),
}
TEXTS = {
    "color.txt": features(1),
    "texture.txt": features(2),
    "truth.txt": "".join(f"{1000 * (1 + n // 2)} {name}\n" for n, name in enumerate(ROWS)),
    "qrels.txt": "000 0 001 1\n002 0 003 1\n",
    "list.txt": "photos/000.jpg\nphotos/001.jpg\n",
    "photos/000.xmp": xmp("boat", "Portugal"),
}
# What must have been done before a line that holds these words.
PREPARATIONS = {
    "shards/*": "for n in 1 2; do likeness index photos --shard $n/2 --index shards/$n; done",
    "/media/laptop-index": "likeness index photos --index /media/laptop-index",
    "/media/card": "mkdir /media; cp -r old /media/card; likeness index /media/card",
    "/data/photos": "mkdir /data; cp -r photos /data",
    "~/Models": "mkdir ~/Models; cp *.stl ~/Models",
    "collection": "mkdir collection; cp -r photos eiffel collection",
    "-m mine": "likeness import queries.npy --as mine",
    "tags.db": "likeness tag add boats photos/000.jpg",
    "picks": "mkdir picks",
    "~/Pictures/phone": "cp -r old phone",
    "gio trash": "mkdir ~/bin; ln -s /bin/true ~/bin/gio",
}
EXAMPLES = list_examples()


def furnish(folder, script):
    make_photos(folder / "photos", len(ROWS), size=(64, 48))
    make_photos(folder / "old", 1, first_seed=10, size=(64, 48))
    for photo in make_photos(folder / "eiffel", 4, first_seed=20, size=(64, 48)):
        photo.rename(photo.with_name(f"tower-{photo.name}"))
    for name, text in TEXTS.items():
        (folder / name).write_text(text)
    for seed, (name, extension) in enumerate(sorted(set(INPUT.findall(script)))):
        for extensions, make in MAKERS.items():
            if extension in extensions.split():
                make(folder / name, seed)


def adapted(line):
    """The folders /data and /media are moved into the home."""
    parse_only = "--help" if NOT_RUN.search(line) else ""
    return f"PARSE_ONLY={parse_only}; " + re.sub(r" (/(data|media)\b)", r" ~\1", line)


@pytest.mark.parametrize("source", EXAMPLES)
def test_the_examples_run(likeness, tmp_path, source):
    """One after another, in a new home, from an indexed ~/Pictures."""
    examples, pictures = "\n".join(EXAMPLES[source]), tmp_path / "Pictures"
    furnish(pictures, examples)
    preparations = [line for words, line in PREPARATIONS.items() if words in examples]
    lines = "likeness index ~/Pictures", *preparations, *EXAMPLES[source]
    script = "\n".join([PRELUDE, *map(adapted, lines)])
    env = likeness.env | {"HOME": tmp_path, "PROGRAM": PROGRAM}
    env = {name: env[name] for name in env.keys() - {"LIKENESS_INDEX", "XDG_DATA_HOME"}}
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": TIMEOUT}
    done = subprocess.run(["bash", "-c", script], cwd=pictures, env=env, **options)
    assert done.returncode == 0, done.stderr.decode()


def test_examples_are_found_in_every_style():
    assert "likeness --help" in EXAMPLES["README.md"]
    assert "likeness dupes ~/Pictures" in EXAMPLES["duplicates.md"]
    assert any("--labels" in line for line in EXAMPLES["evaluation.md"])
    assert any(line.startswith("find ") for line in EXAMPLES["rank"])


@pytest.mark.parametrize(
    ("declared", "listed"),
    [(r"\b(lk_\w+)\(", r"`(lk_\w+)`"), (r"\b(LK_ERROR_\w+),", r"`(LK_ERROR_\w+)`")],
    ids=["calls", "statuses"],
)
def test_the_tables_of_the_library_match_the_header(declared, listed):
    header = re.sub(r"(?s)/\*.*?\*/", "", (ROOT / "include/likeness.h").read_text())
    tables = "\n".join(re.findall(r"(?m)^\|.*", (ROOT / "docs/library.md").read_text()))
    assert set(re.findall(listed, tables)) == set(re.findall(declared, header))
