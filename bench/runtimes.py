"""The usual runtimes for a model, in an environment of their own.

usage: python -m bench.runtimes prepare WORK
       python -m bench.runtimes embed WORK RUNTIME PHOTOS    prints the seconds of inference alone
       python -m bench.runtimes search WORK RUNTIME WORDS    prints the best rows of WORK/clip.npy

Each function imports only what it needs, since `search` is timed as a whole command.
"""

import json
import string
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np

from bench.settings import CORES

DINOV2 = "facebook/dinov2-small"
CLIP_TOKENS = 49408


def write_tokenizer(folder: Path) -> None:
    """As large as CLIP's, out of short strings of letters."""
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import CLIPTokenizer

    ends, letters = ("", "</w>"), string.ascii_lowercase
    symbols = [byte + end for end in ends for byte in sorted(ByteLevel.alphabet())]
    stems = ("".join(stem) for length in (1, 2, 3) for stem in product(letters, repeat=length))
    pairs = ((stem, letter + end) for stem in stems for letter in letters for end in ends)
    merges = list(islice(pairs, CLIP_TOKENS - len(symbols) - 2))
    symbols += [*map("".join, merges), "<|startoftext|>", "<|endoftext|>"]
    (folder / "vocab.json").write_text(json.dumps({s: n for n, s in enumerate(symbols)}))
    (folder / "merges.txt").write_text("#version: 0.2\n" + "".join(f"{a} {b}\n" for a, b in merges))
    CLIPTokenizer.from_pretrained(folder).save_pretrained(folder)


def export(model: Any, sample: Any, output: str, path: Path, **options: Any) -> None:
    """Writes an ONNX graph from the first input, "x", to one output."""
    import torch

    wrapper = torch.nn.Sequential(model).eval()
    wrapper.forward = lambda x: model(x)[output]
    torch.onnx.export(wrapper, (sample,), str(path), input_names=["x"], dynamo=False, **options)


def prepare(work: Path) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel, CLIPConfig, CLIPModel, CLIPTextModelWithProjection

    dinov2 = AutoModel.from_pretrained(DINOV2, attn_implementation="eager")
    export(dinov2, torch.zeros(1, 3, 224, 224), "pooler_output", work / "fp32.onnx")
    quantize_dynamic(work / "fp32.onnx", work / "int8.onnx", op_types_to_quantize=["MatMul"])
    torch.manual_seed(0)
    CLIPModel(CLIPConfig()).save_pretrained(work / "clip")
    write_tokenizer(work / "clip")
    text = CLIPTextModelWithProjection.from_pretrained(work / "clip", attn_implementation="eager")
    tokens = torch.tensor([[CLIP_TOKENS - 2, 0, 1, CLIP_TOKENS - 1]])
    export(text, tokens, "text_embeds", work / "text.onnx", dynamic_axes={"x": [1]})


def session(path: Path, threads: int) -> Callable[[Any], Any]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    runtime = onnxruntime.InferenceSession(path, options)
    return lambda x: runtime.run(None, {"x": x})[0]


def in_pytorch(model: Any) -> Callable[[Any], Any]:
    import torch

    model.requires_grad_(False)
    return lambda x: model(torch.from_numpy(x))[0].numpy()


def embed(work: Path, runtime: str, photos: int) -> None:
    """An image to a core, which is faster than sharing each image out."""
    if runtime == "pytorch":
        import torch
        from transformers import AutoModel

        torch.set_num_threads(1)
        run = in_pytorch(AutoModel.from_pretrained(DINOV2))
    else:
        run = session(work / f"{runtime}.onnx", 1)
    pixels = np.random.default_rng(0).standard_normal((1, 3, 224, 224), np.float32)
    run(pixels)
    with ThreadPoolExecutor(CORES) as pool:
        start = time.perf_counter()
        list(pool.map(run, [pixels] * photos))
        print(time.perf_counter() - start)


def search(work: Path, runtime: str, words: str) -> None:
    from tokenizers import Tokenizer

    if runtime == "pytorch":
        from transformers import CLIPTextModelWithProjection

        run = in_pytorch(CLIPTextModelWithProjection.from_pretrained(work / "clip"))
    else:
        run = session(work / "text.onnx", CORES)
    tokens = Tokenizer.from_file(str(work / "clip/tokenizer.json")).encode(words).ids
    print(np.argsort(-np.load(work / "clip.npy") @ run(np.array([tokens]))[0])[:20])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["prepare", folder]:
            prepare(Path(folder))
        case ["embed", folder, name, count]:
            embed(Path(folder), name, int(count))
        case ["search", folder, name, text]:
            search(Path(folder), name, text)
        case _:
            sys.exit(__doc__)
