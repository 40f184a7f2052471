import json
import math
import os
import random
import subprocess

import pytest

DOCUMENTS = int(os.environ.get("SAYSO_JSON5_DOCUMENTS", 300))
BLANKS = [
    "",
    "",
    "",
    " ",
    "\n",
    "\r\n",
    "\t\v\f",
    "\xa0\ufeff\u2003",
    "// é\n",
    "/* * / */",
    "//\r",
]
LETTERS = {
    **{each: each for each in ["a", " ", "é", "😀", "/*", "//", "\t", "${A}"]},
    **{"\\n": "\n", "\\v": "\v", "\\0a": "\0a", "\\x41": "A", "\\u00e9": "é", "\\\\": "\\"},
    **{"\\'": "'", '\\"': '"', "\\q": "q", "\\/": "/", "\\b\\f\\r\\t": "\b\f\r\t"},
    **{"\\\n": "", "\\\r\n": "", "\\\u2028": "", "\\ud83d\\ude00": "😀"},
}
NAMES = {name: name for name in ["a", "b", "$", "_x1", "null", "ñ", "名前", "e\u0301", "a\u200cb"]}
NAMES |= {"\\u0061": "a", "b\\u00e9": "bé"}
SCALARS = {"null": None, "true": True, "false": False, "Infinity": None, "-Infinity": None}
SCALARS |= {"NaN": None, "+1": 1, ".5": 0.5, "5.": 5, "-0": 0, "0xFf": 255, "-0X10": -16}
SCALARS |= {"1e3": 1000, "1.5E-3": 0.0015, "2.e+2": 200, "0e0": 0, "1e999": None, "1e-999": 0}


def string(rng):
    pieces, quote = rng.choices(list(LETTERS), k=rng.randrange(4)), rng.choice("'\"")
    return quote + "".join(pieces) + quote, "".join(LETTERS[piece] for piece in pieces)


def generate(rng, depth=0):
    """A document, and its value with null for Infinity and NaN."""

    def spaced(text):
        return rng.choice(BLANKS) + text + rng.choice(BLANKS)

    kind = rng.choice(["array", "object"] * (3 - depth) + ["string", "scalar", "number"])
    if kind == "number":
        value = rng.uniform(-1, 1) * 10 ** rng.randrange(-30, 30)
        return spaced(repr(value)), value
    if kind in ("string", "scalar"):
        text, value = string(rng) if kind == "string" else rng.choice(list(SCALARS.items()))
        return spaced(text), value
    items = [generate(rng, depth + 1) for _ in range(rng.randrange(4))]
    end = rng.choice(["", ","] if items else [""]) + rng.choice(BLANKS)
    if kind == "array":
        return spaced(f"[{','.join(text for text, _ in items)}{end}]"), [each for _, each in items]
    keys = [rng.choice([string(rng), *NAMES.items()]) for _ in items]
    members = list(zip(keys, items, strict=True))
    text = ",".join(f"{spaced(key[0])}:{item[0]}" for key, item in members)
    return spaced(f"{{{text}{end}}}"), {key[1]: item[1] for key, item in members}


def damaged(rng, text):
    at = rng.randrange(len(text))
    added = rng.choice(["", *"{}[],:'\"\\/*.+-0e9x \n#"])
    return text[:at] + added + text[at + rng.randrange(2) :]


class Refused(str):
    pass


@pytest.fixture(scope="module")
def read(build):
    def run(documents):
        encoded = [each if isinstance(each, bytes) else each.encode() for each in documents]
        lines = "".join(f"{each.hex()}\n" for each in encoded).encode()
        out = subprocess.check_output([build / "tests/tool_json5"], input=lines)
        return [
            Refused(json.loads(line[7:])) if line[:1] == b"e" else json.loads(line, parse_int=float)
            for line in out.splitlines()
        ]

    return run


def test_generated_documents_have_their_values(read):
    texts, values = zip(*(generate(random.Random(seed)) for seed in range(DOCUMENTS)), strict=True)
    for text, value, found in zip(texts, values, read(texts), strict=True):
        assert found == value, text


def as_json(value):
    """With doubles for numbers, null for those that JSON lacks, and surrogates paired."""
    if isinstance(value, dict):
        return {as_json(key): as_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return [as_json(each) for each in value]
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if value is None or isinstance(value, bool):
        return value
    return float(value) if math.isfinite(value) else None


def test_sound_and_damaged_documents_read_as_in_the_json5_package(read):
    json5 = pytest.importorskip("json5")
    rng = random.Random(1)
    sound = [generate(rng)[0] for _ in range(DOCUMENTS)]
    texts = sound + [damaged(rng, text) for text in sound]
    refusals = 0
    for text, found in zip(texts, read(texts), strict=True):
        try:
            expected = as_json(json5.loads(text))
        except ValueError:
            refusals += 1
            assert isinstance(found, Refused), text
        else:
            assert found == expected, text
    assert DOCUMENTS / 4 < refusals < DOCUMENTS


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("", "line 1, column 1: the file holds no value"),
        ("{\r\n a: {\r  b: sk-secret}}", "line 3, column 6, in a.b: expected a value"),
        ("{a: 'sk-secret\n'}", "line 1, column 15, in a: a string is not closed"),
        ("\ufeff{é: [1 2]}", "line 1, column 8, in é[0]: expected a comma or ]"),
        ("{a: 1\n b: 2}", "line 2, column 2, in a: expected a comma or }"),
        ("{\na: {b: 1,\n", "in a: the { of line 2 is not closed"),
        ("{my-key: 1}", "column 4: expected a colon"),
        ("{“a”: 1}", "column 2: expected a key"),
        ("{a: 'C:\\users'}", "in a: this escape is not valid"),
        ("{a: '\\1'}", "this escape is not valid"),
        ("{a: 010}", "expected a value"),
        ("{a: 1,,}", "expected a key"),
        ("{}\n{}", "line 2, column 1: there is more after the value"),
        ("{}\n /* never", "line 2, column 2: this comment is not closed"),
        (b"{a: 'caf\xe9'}", "column 9, in a: this is not UTF-8"),
        ("[" * 100000, "nested more than 64 deep"),
    ],
    ids=range(16),
)
def test_errors_give_the_place_and_never_the_text(read, document, message):
    (found,) = read([document])
    assert isinstance(found, Refused) and message in found and "secret" not in found


def test_edges(read):
    documents = [
        "'\\ud83d x \\ude00\\ud83d\\u0041'",
        b"1 // caf\xe9",
        "'\u2028'",
        "[" * 64 + "]" * 64,
    ]
    *found, deep = read(documents)
    assert found == ["\ufffd x \ufffd\ufffdA", 1, "\u2028"] and isinstance(deep, list)
