import json

import pytest
import tokenizer_comparison as comparison

TEXTS = comparison.generate_texts(seed=1, count=4000)

# Each of these tells the package's behaviour from a more obvious one.
QUIRKS = [
    "",
    "a\r\nb",  # one cluster, so one space
    "\xaa\u0301 \uff21\u0301",  # the first prefix's replacement swallows the mark
    "e\u0301\u0301\u0301",  # too long a cluster to compose
    "\xaa\u0897 \xaa\u1acf",  # marks from Unicode 16 and 17
    "\u0600\u2065\u0301 \U000113d1\xaa\u0301 \U00011a3a\xaa\u0301",
    "a\u07fdb a\u1734b a\u2e43b a\u166db a\u0890b",  # categories that changed after Unicode 8
    "\ua7cb \ua7dc \u0130",
    "\x1c a \x85",
    "\u2581\u2581a \u2581 b",
]


def assert_same_ids(build, path, package, texts, pairs=False):
    ours = comparison.run_tool(build, path, texts, pairs).ids
    theirs = comparison.reference_ids(package, texts, pairs)
    assert comparison.mismatches(texts, ours, theirs)[:5] == []
    return ours


@pytest.fixture(scope="module", params=comparison.MODELS)
def real(request):
    path = comparison.tokenizer_file(request.param)
    return path, comparison.load_reference(path)


def test_single_texts(build, real):
    path, package = real
    ours = assert_same_ids(build, path, package, QUIRKS + TEXTS)
    added = json.loads(path.read_bytes())["added_tokens"]
    special = {token["id"] for token in added if "unk" not in token["content"].lower()}
    assert not special & {token for ids in ours for token in ids}


def test_framed_pairs(build, real):
    assert_same_ids(build, *real, ["", "", "a", "", "", "b", *TEXTS[:1000]], pairs=True)


@pytest.mark.parametrize(
    "settings",
    [
        {"lowercase": False},
        {"lowercase": False, "strip_accents": True},
        {"strip_accents": False},
        {"clean_text": False, "handle_chinese_chars": False},
    ],
)
def test_other_bert_settings(build, tmp_path, settings):
    original = comparison.tokenizer_file("sentence-transformers/all-MiniLM-L6-v2")
    file = json.loads(original.read_bytes())
    file["normalizer"].update(settings)
    path = tmp_path / "tokenizer.json"
    path.write_text(json.dumps(file))
    assert_same_ids(build, path, comparison.load_reference(path), QUIRKS + TEXTS[:1000])
