"""Compares our tokenizer with the `tokenizers` package, for the tests and the long check."""

import json
import random
import struct
import subprocess
import unicodedata
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODELS = {
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0": "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}


def tokenizer_file(model: str) -> Path:
    return Path(hf_hub_download(model, "tokenizer.json", revision=MODELS[model]))


def load_reference(path: Path) -> Tokenizer:
    """The package, cutting and padding nothing, with special tokens that no text can spell."""
    file = json.loads(path.read_bytes())
    model = file["model"]
    for token in file["added_tokens"]:
        # A pre-tokenizer leaves no space in a word.
        hidden = " " + token["content"]
        if model["type"] == "Unigram" and token["id"] < len(model["vocab"]):
            model["vocab"][token["id"]][0] = hidden
        elif model["type"] == "WordPiece":
            model["vocab"][hidden] = model["vocab"].pop(token["content"])
            if model["unk_token"] == token["content"]:
                model["unk_token"] = hidden
    file.update(added_tokens=[], truncation=None, padding=None)
    return Tokenizer.from_str(json.dumps(file))


@dataclass
class Run:
    ids: list[list[int]]
    figures: dict[str, float]


def run_tool(build: Path, path: Path, texts: Sequence[str], pairs: bool = False) -> Run:
    """Our ids for each text, or for each two texts framed as a pair."""
    encoded = (text.encode() for text in texts)
    done = subprocess.run(
        [build / "tests/tool_tokenize", path, "pairs" if pairs else "singles"],
        input=b"".join(struct.pack("=I", len(text)) + text for text in encoded),
        capture_output=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr.decode(errors="replace"))
    numbers, ids, position = array("i", done.stdout), [], 0
    while position < len(numbers):
        end = position + 1 + numbers[position]
        ids.append(numbers[position + 1 : end].tolist())
        position = end
    return Run(ids, json.loads(done.stderr))


def reference_ids(package: Tokenizer, texts: Sequence[str], pairs: bool = False) -> list[list[int]]:
    inputs = list(zip(texts[::2], texts[1::2], strict=True)) if pairs else texts
    return [
        encoding.ids
        for start in range(0, len(inputs), 1000)
        for encoding in package.encode_batch_fast(
            inputs[start : start + 1000], add_special_tokens=pairs
        )
    ]


def mismatches(texts: Sequence[str], ours: list[list[int]], theirs: list[list[int]]) -> list[str]:
    size = len(texts) // len(theirs)
    return [
        f"{texts[i * size : (i + 1) * size]!a:.300}: {got[:40]}, expected {expected[:40]}"
        for i, (got, expected) in enumerate(zip(ours, theirs, strict=True))
        if got != expected
    ]


@cache
def code_points() -> str:
    return "".join(chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000)


@cache
def character_classes() -> list[str]:
    """Each general category, what decomposes, and small sets that tokenizers treat specially."""
    classes: dict[str, list[str]] = {}
    for character in code_points():
        classes.setdefault(unicodedata.category(character), []).append(character)
        if unicodedata.decomposition(character):
            classes.setdefault("decomposing", []).append(character)
    return [
        *("".join(members) for members in classes.values()),
        "".join(map(chr, range(0x300, 0x370))),
        " \t\n\v\f\r\x1c\x1f\x85\xa0\u1680\u180e\u2003\u200b\u2028\u202f\u2581\u3000\ufeff",
        "\0\xad\u034f\u0600\u0d4e\u200c\u200d\u2065\ufe0f\ufff0\ufffd\uff9e\u0e33\u0130\u03a3",
    ]


WORDS = """the The refund INVOICE naïve Straße don't e-mail 3.14159 1,000,000 ##ing <0x41>
    https://example.com/a?b=c {"key":[1,2]} Привет Ελλάς مرحبا שלום नमस्ते สวัสดี 你好世界 こんにちは
    ｶﾞｷﾞ 안녕하세요 Việt [SEP] [CLS] [MASK] [PAD] [UNK]
    <s> </s> <unk> <pad> <mask> ［ＳＥＰ］ ＜／ｓ＞"""
EMOJI = [
    "\U0001f469\u200d\U0001f469\u200d\U0001f467",
    "\U0001f44d\U0001f3fd",
    "\U0001f1eb\U0001f1f7\U0001f1ef",
    "1\ufe0f\u20e3",
    "\u2764\u200d\u2122",
    "\U0001f3f4\U000e0067\U000e0062\U000e007f",
]


def generate_texts(seed: int, count: int) -> list[str]:
    """Mixes of words, scripts, marks, emoji, controls, spaces and characters from every plane."""
    rng = random.Random(seed)
    everything, classes, words = code_points(), character_classes(), WORDS.split()

    def neighbours(limit: int) -> str:
        start = rng.randrange(limit)
        return "".join(rng.choices(everything[start : start + 64], k=rng.randint(1, 6)))

    fragments: list[Callable[[], str]] = [
        lambda: rng.choice(words),
        lambda: unicodedata.normalize("NFD", rng.choice(words)),
        lambda: rng.choice([" ", " ", "  ", "\r\n"]),
        lambda: rng.choice(EMOJI),
        lambda: rng.choice(rng.choice(classes)),
        lambda: rng.choice(rng.choice(classes[-3:])),
        lambda: neighbours(rng.choice([0x40, 0x600, 0x3400, 0x20000, len(everything)])),
        # Repeats have several spellings with the same pieces, so they test how ties break.
        lambda: chr(rng.randrange(0x21, 0x7F)) * rng.choice([3, 5, 7, 11, 23, 100, 101]),
    ]
    return [
        "".join(rng.choice(fragments)() for _ in range(rng.randrange(16))) for _ in range(count)
    ]
