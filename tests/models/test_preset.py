"""The DeBERTa preset on its real weights. bench/make_reference.py writes the expected values."""

import json
from pathlib import Path

import pytest
from program import MODEL, TRIAGE

PRESET = ("--model", f"local/{MODEL}")
DECISIONS = json.loads((Path(__file__).parent / "reference.json").read_text())["decisions"]
KERNELS = ["avx512", "avx2", "portable"]


def shares(answer):
    if answer["type"] == "boolean":
        return [answer["probabilityTrue"], 1 - answer["probabilityTrue"]]
    found = answer["probabilities"]
    return list(found.values() if isinstance(found, dict) else found)


def outcomes(sayso, requests, *flags):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    done = sayso("decide", "--lines", *PRESET, *flags, stdin=lines)
    assert done.status == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


def choice(state="hello", labels=("a", "b"), **more):
    question = {"type": "choice", "criteria": dict.fromkeys(labels), **more}
    return {"state": state, "questions": {"q": question}}


@pytest.mark.parametrize("kernels", KERNELS)
@pytest.mark.parametrize(("precision", "tolerance"), [("exact", 0.001), ("fast", 0.05)])
def test_answers_match_transformers(sayso, tmp_path, kernels, precision, tolerance):
    forced = sayso.having(SAYSO_KERNELS=kernels, SAYSO_HOME=tmp_path)
    if "cannot run" in forced("models").err:
        pytest.skip(f"this CPU has no {kernels}")
    assert forced("pull", PRESET[1], "--precision", precision).status == 0
    # Attention's own tests cover long sequences on every set; here they would take a minute.
    cases = DECISIONS[:-1] if kernels == "portable" else DECISIONS
    found = outcomes(forced, [case["request"] for case in cases], "--precision", precision)
    for pack in tmp_path.glob("cache/packed/*"):
        assert f".{precision}.{kernels}" in pack.name
        pack.unlink()
    for case, outcome in zip(cases, found, strict=True):
        assert outcome["result"]["usage"] == {"inputTokens": case["tokens"]}
        answers = outcome["result"]["answers"].values()
        for answer, expected in zip(answers, case["probabilities"], strict=True):
            assert shares(answer) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("precision", ["fast", "exact"])
def test_an_answer_is_the_same_alone_in_a_batch_and_on_any_threads(sayso, precision):
    whole = json.loads(TRIAGE.read_text())
    alone = [whole | {"questions": {key: each}} for key, each in whole["questions"].items()]
    filler = {"type": "choice", "criteria": {f"topic {n}": "word " * n for n in range(1, 14)}}
    crowded = whole | {"questions": {"filler": filler} | whole["questions"]}
    flags = ("--precision", precision, "--threads")
    expected = outcomes(sayso, [whole], *flags, "1")[0]["result"]["answers"]
    for threads, requests in [("2", alone), ("5", [crowded])]:
        found = {}
        for outcome in outcomes(sayso, requests, *flags, threads):
            found |= outcome["result"]["answers"]
        assert {key: found[key] for key in expected} == expected


def test_the_limits_are_openclaws(sayso):
    def many(count, state="x"):
        return {
            "state": state,
            "questions": {f"q{n}": choice()["questions"]["q"] for n in range(count)},
        }

    def boolean(criteria):
        return {"state": "x", "questions": {"q": {"type": "boolean", "criteria": criteria}}}

    # Spaces make characters without making tokens.
    accepted = [
        many(32),
        choice(labels=map(str, range(64))),
        choice("a " * 508),
        choice(" " * 262_144),
        choice(instructions=" " * 16_384),
        many(4, " " * 262_000),
    ]
    refused = [
        (many(33), "33 members"),
        (choice(labels=map(str, range(65))), "65 options"),
        (choice("a " * 509), "513 tokens"),
        (choice(" " * 262_143 + "😀"), "262144 characters"),
        (choice(instructions=" " * 16_385), "questions.q.instructions"),
        (choice(labels=["a", " " * 16_385]), "questions.q.criteria"),
        (many(4, " " * 262_100), "1048576 bytes"),
        (boolean(None), "both sides"),
        (boolean({"true": "Yes", "false": None}), "both sides"),
    ]
    found = outcomes(sayso, accepted + [request for request, _ in refused])
    assert [outcome["status"] for outcome in found[: len(accepted)]] == ["ok"] * len(accepted)
    for outcome, (_, cause) in zip(found[len(accepted) :], refused, strict=True):
        assert outcome["reason"] == "unsupported-input"
        assert cause in outcome["guidance"]


def test_a_special_token_in_the_evidence_stays_text(sayso):
    plain, marked = outcomes(sayso, [choice("a b"), choice("a [SEP] b")])
    extra = marked["result"]["usage"]["inputTokens"] - plain["result"]["usage"]["inputTokens"]
    assert extra == 2 * len(["[", "SEP", "]"])


def test_a_missed_deadline_leaves_the_next_answer_right(sayso):
    slow = choice("a " * 500, labels=map(str, range(64)))
    expected = outcomes(sayso, [choice()])[0]["result"]
    found = outcomes(sayso, [choice(), slow, choice()], "--timeout", "1000", "--threads", "1")
    assert found[1]["reason"] == "deadline"
    assert found[2]["result"] == expected
