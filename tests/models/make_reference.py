"""Writes the files beside it: what the transformers library gives for the tests' models.

pip install pillow torch transformers
PYTHONPATH=tests/cli python tests/models/make_reference.py
"""

import json
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

import tiny_models
import torch
from tiny_models import STORED
from tokenizers.pre_tokenizers import ByteLevel
from transformers import AutoModel, BitImageProcessor, CLIPImageProcessor, CLIPTokenizer

PUBLISHED = "facebook/dinov2-small"
AWKWARD = [
    *tiny_models.SENTENCES,
    "",
    " \t\r\n",
    "  The   DOG\ton\u00a0the\u3000beach\u2028 ",
    "it's they're we've I'M he'll she'd don't 'tis o'clock ''s !'s ’s",
    "1234 3.14 ½ ² Ⅷ ٣ a1b2",
    "...!!! (the)--[dog] $5 #1 a_b",
    "cafe\u0301 café ÅÄÖ \u212b ﬁ ß ẞ",
    "İSTANBUL ΟΔΟΣ Ǆ Ⓐ",
    "海辺の犬 한글 \u1112\u1161\u11ab कुत्ता كلب",
    "🐕 👩\u200d👩\u200d👧 ❤\ufe0f 🇵🇹",
    "a\x01b\x7fc\x85d\u00ade\u200bf\ufeffg\x1ch",
    "&amp; &lt;b&gt; </w> the</w>",
    "aaaaaaa ababab thethethe",
    "s" * 300,
    "dog " * 100,
]


def learn_merges(text, count):
    """Byte-pair encoding, with ties settled by spelling."""
    spell = ByteLevel(add_prefix_space=False, use_regex=False).pre_tokenize_str
    spellings = [spell(word)[0][0] for word in text.lower().split()]
    words = [[*word[:-1], word[-1] + "</w>"] for word in spellings]
    for _ in range(count):
        pairs = Counter(pair for word in words for pair in pairwise(word))
        left, right = max(sorted(pairs), key=pairs.get)
        yield left, right
        for word in words:
            for n in range(len(word) - 1):
                if word[n : n + 2] == [left, right]:
                    word[n : n + 2] = [left + right]


def write_json(name, entries):
    """An entry a line."""
    lines = [json.dumps({key: value}, separators=",:")[1:-1] for key, value in entries.items()]
    (STORED / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def write_tokenizer():
    merges, letters = list(learn_merges(" ".join(AWKWARD), 150)), sorted(ByteLevel.alphabet())
    symbols = [*letters, *(letter + "</w>" for letter in letters), *map("".join, merges)]
    symbols = [*dict.fromkeys(symbols), "<|startoftext|>", "<|endoftext|>"]
    numbers = json.dumps({s: n for n, s in enumerate(symbols)}, ensure_ascii=False, separators=",:")
    lines = "".join(f"{left} {right}\n" for left, right in merges)
    (STORED / "tokenizer/vocab.json").write_text(numbers + "\n", "utf-8")
    (STORED / "tokenizer/merges.txt").write_text("#version: 0.2\n" + lines, "utf-8")
    tokenizer = CLIPTokenizer.from_pretrained(STORED / "tokenizer")
    tokens = {text: tokenizer(text, truncation=True, max_length=77).input_ids for text in AWKWARD}
    write_json("tokens.json", tokens)
    return tokenizer


def rounded(vectors):
    return torch.nn.functional.normalize(vectors).double().round(decimals=4).tolist()


def embed(source, images, tokenizer):
    model, report = AutoModel.from_pretrained(source, dtype=torch.float32, output_loading_info=True)
    assert not any(report.values()), report
    is_clip = model.config.model_type == "clip"
    processor = (CLIPImageProcessor if is_clip else BitImageProcessor).from_pretrained(source)
    inputs = processor(list(images.values()), return_tensors="pt")
    if not is_clip:
        return {"images": rounded(model(**inputs).pooler_output)}
    fitted = {"padding": True, "truncation": True, "max_length": tiny_models.CONTEXT}
    output = model(**inputs, **tokenizer(tiny_models.SENTENCES, return_tensors="pt", **fitted))
    return {"images": rounded(output.image_embeds), "texts": rounded(output.text_embeds)}


@torch.no_grad()
def main():
    tokenizer = write_tokenizer()
    embeddings = {PUBLISHED: embed(PUBLISHED, tiny_models.photographs(), None)}
    for name in tiny_models.MODELS:
        with tempfile.TemporaryDirectory() as folder:
            tiny_models.write_model(Path(folder), name)
            embeddings[name] = embed(folder, tiny_models.pictures(), tokenizer)
    write_json("embeddings.json", embeddings)


if __name__ == "__main__":
    main()
