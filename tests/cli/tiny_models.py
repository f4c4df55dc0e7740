"""Models with seeded random weights, laid out as Hugging Face publishes them, and their inputs.

tests/models/make_reference.py runs them in transformers. Run it again after any change here.
"""

import json
import shlex
import shutil
import struct
from pathlib import Path

import numpy as np
from PIL import Image

STORED = Path(__file__).resolve().parents[1] / "models"
PHOTOGRAPHS = Path("/usr/share/backgrounds/mate/nature")
SIDE, PATCH, CONTEXT, PROJECTION = 56, 14, 20, 12
SENTENCES = ["a dog on the beach", "Café's 12 red buses!", "犬", "the quick brown fox " * 9]


class Tensors(dict):
    """Scaled so that every layer has a say in the result."""

    def __init__(self):
        self.random = np.random.RandomState(0)  # the one generator whose stream never changes

    def add(self, name, shape, deviation=0.5, mean=0):
        self[name] = self.random.normal(mean, deviation, shape).astype(np.float32)

    def dense(self, name, inputs, outputs, bias=True):
        self.add(f"{name}.weight", (outputs, inputs), 1.2 / inputs**0.5)
        if bias:
            self.add(f"{name}.bias", outputs, 0.1)

    def norm(self, name, width):
        self.add(f"{name}.weight", width, 0.2, 1)
        self.add(f"{name}.bias", width, 0.1)

    def patches(self, name, width):
        self.add(f"{name}.weight", (width, 3, PATCH, PATCH), 1 / PATCH)


def tower(width, **more):
    return {"hidden_size": width, "num_hidden_layers": 2, "num_attention_heads": 4, **more}


def dinov2(width, grid, gated=False, registers=0):
    """Its positions were learned on `grid` patches a side."""
    t = Tensors()
    t.add("embeddings.cls_token", (1, 1, width))
    t.add("embeddings.mask_token", (1, width))
    t.add("embeddings.position_embeddings", (1, grid * grid + 1, width))
    t.patches("embeddings.patch_embeddings.projection", width)
    t.add("embeddings.patch_embeddings.projection.bias", width)
    for block in "encoder.layer.0", "encoder.layer.1":
        for name in "attention.query", "attention.key", "attention.value", "output.dense":
            t.dense(f"{block}.attention.{name}", width, width)
        for half in 1, 2:
            t.norm(f"{block}.norm{half}", width)
            t.add(f"{block}.layer_scale{half}.lambda1", width, 0.3, 0.7)
        expand, contract = ("weights_in", "weights_out") if gated else ("fc1", "fc2")
        t.dense(f"{block}.mlp.{expand}", width, width * (4 if gated else 3))
        t.dense(f"{block}.mlp.{contract}", width * (2 if gated else 3), width)
    t.norm("layernorm", width)
    config = tower(width, model_type="dinov2", mlp_ratio=3, use_swiglu_ffn=gated)
    config |= {"image_size": grid * PATCH, "patch_size": PATCH}
    if registers:
        t.add("embeddings.register_tokens", (1, registers, width))
        config |= {"model_type": "dinov2_with_registers", "num_register_tokens": registers}
    return config, t


def add_clip_tower(t, name, width):
    for block in f"{name}.encoder.layers.0", f"{name}.encoder.layers.1":
        for part in "q", "k", "v", "out":
            t.dense(f"{block}.self_attn.{part}_proj", width, width)
        t.norm(f"{block}.layer_norm1", width)
        t.norm(f"{block}.layer_norm2", width)
        t.dense(f"{block}.mlp.fc1", width, 2 * width)
        t.dense(f"{block}.mlp.fc2", 2 * width, width)


def vocabulary():
    return json.loads((STORED / "tokenizer/vocab.json").read_bytes())


def clip(activation, seeing=128, reading=32):
    t, tokens = Tensors(), len(vocabulary())
    t.add("logit_scale", ())
    t.add("vision_model.embeddings.class_embedding", seeing)
    t.add("vision_model.embeddings.position_embedding.weight", ((SIDE // PATCH) ** 2 + 1, seeing))
    t.patches("vision_model.embeddings.patch_embedding", seeing)
    t.norm("vision_model.pre_layrnorm", seeing)
    add_clip_tower(t, "vision_model", seeing)
    t.norm("vision_model.post_layernorm", seeing)
    t.dense("visual_projection", seeing, PROJECTION, bias=False)
    t.add("text_model.embeddings.token_embedding.weight", (tokens, reading))
    t.add("text_model.embeddings.position_embedding.weight", (CONTEXT, reading))
    add_clip_tower(t, "text_model", reading)
    t.norm("text_model.final_layer_norm", reading)
    t.dense("text_projection", reading, PROJECTION, bias=False)
    vision = tower(seeing, hidden_act=activation, intermediate_size=2 * seeing)
    vision |= {"image_size": SIDE, "patch_size": PATCH}
    text = tower(reading, hidden_act=activation, intermediate_size=2 * reading)
    text |= {"vocab_size": tokens, "max_position_embeddings": CONTEXT}
    text |= {"bos_token_id": tokens - 2, "eos_token_id": tokens - 1}
    config = {"model_type": "clip", "projection_dim": PROJECTION}
    return config | {"vision_config": vision, "text_config": text}, t


# For each name: its method, how to make it, the type of its weights, and how many files hold them.
MODELS = {
    "dinov2": ("dinov2", lambda: dinov2(128, 7), "F32", 1),
    "dinov2-gated": ("dinov2", lambda: dinov2(64, 3, gated=True), "F16", 3),
    "dinov2-registers": ("dinov2", lambda: dinov2(40, 7, registers=4), "BF16", 1),
    "clip": ("clip", lambda: clip("quick_gelu"), "F32", 1),
    "clip-gelu": ("clip", lambda: clip("gelu"), "F16", 1),
}


def write_safetensors(path, tensors, dtype):
    header, data = {"__metadata__": {"format": "pt"}}, bytearray()
    for name, values in tensors.items():
        start = len(data)
        if dtype == "BF16":
            data += (values.view("<u4") >> 16).astype("<u2").tobytes()
        else:
            data += values.astype("<f2" if dtype == "F16" else "<f4").tobytes()
        header[name] = {"dtype": dtype, "shape": values.shape, "data_offsets": [start, len(data)]}
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)


def write_weights(folder, tensors, dtype, shards):
    if shards == 1:
        write_safetensors(folder / "model.safetensors", tensors, dtype)
        return
    where = {name: f"model-{n % shards}.safetensors" for n, name in enumerate(tensors)}
    for file in set(where.values()):
        part = {name: values for name, values in tensors.items() if where[name] == file}
        write_safetensors(folder / file, part, dtype)
    listing = {"metadata": {}, "weight_map": where}
    (folder / "model.safetensors.index.json").write_text(json.dumps(listing))


def write_model(folder, name, change=lambda config, tensors: None):
    method, make, dtype, shards = MODELS[name]
    config, tensors = make()
    change(config, tensors)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))
    framing = {"size": {"shortest_edge": 64}, "crop_size": {"height": SIDE, "width": SIDE}}
    framing |= {"image_mean": [0.5, 0.4, 0.45], "image_std": [0.2, 0.3, 0.25], "resample": 3}
    (folder / "preprocessor_config.json").write_text(json.dumps(framing))
    write_weights(folder, tensors, dtype, shards)
    if method == "clip":
        shutil.copytree(STORED / "tokenizer", folder, dirs_exist_ok=True)
    return folder


def waves(seed, width, height):
    random = np.random.RandomState(seed)
    y, x = np.mgrid[:height, :width][..., None] / min(width, height)
    levels = sum(
        np.sin(x * random.normal(0, pitch, 3) + y * random.normal(0, pitch, 3) + random.rand(3) * 7)
        for pitch in (3, 9, 27)
    )
    return Image.fromarray((128 + 42 * levels).astype(np.uint8))


def pictures():
    """By file name. Only the last two need resizing."""
    sizes = (64, 64), (91, 64), (200, 150), (45, 70)
    return {f"{n}.png": waves(n, *size) for n, size in enumerate(sizes)}


def photographs():
    """By file name, for the published DINOv2, at the size that it takes."""
    return {
        f"{name}.png": Image.open(PHOTOGRAPHS / f"{name}.jpg").crop((256, 0, 1280, 1024)).reduce(4)
        for name in ("Dune", "Garden", "LadyBird", "Wood")
    }


def save_all(folder, images):
    folder.mkdir()
    for name, image in images.items():
        image.save(folder / name)
    return folder


def reference(name):
    """What transformers gives: lists of vectors under "images" and, for CLIP, "texts"."""
    return json.loads((STORED / "embeddings.json").read_bytes())[name]


def exported(likeness, method):
    """The index's vectors, by the base names of their files, in order."""
    table = likeness.directory.with_suffix(".txt")
    likeness.run("export", "--method", method, "--output", table)
    rows = sorted(shlex.split(line) for line in table.read_text().splitlines())
    return {Path(row[0]).name: np.array(row[1:], float) for row in rows}


def cosines(ours, theirs):
    pairs = zip(ours, theirs, strict=True)
    return [np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b) for a, b in pairs]
