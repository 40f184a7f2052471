import json
import shlex

import pytest
from program import MODEL, request


def test_asks_what_the_same_request_would(sayso):
    typed = """'I was charged twice' --instructions 'Which team?' --describe 'a=b = Money, refunds'
        --choice a=b,sales --score 'calm, 2, 1' --describe 2=upset --id mood
        --boolean 'Is money owed?' --true 'Money is owed' --false 'All is paid' --choice x,y"""
    questions = {
        "choice": {
            "type": "choice",
            "instructions": "Which team?",
            "criteria": {"a=b": "Money, refunds", "sales": None},
        },
        "mood": {"type": "score", "criteria": ["calm", "upset", "1"]},
        "boolean": {
            "type": "boolean",
            "instructions": "Is money owed?",
            "criteria": {"true": "Money is owed", "false": "All is paid"},
        },
        "choice2": {"type": "choice", "criteria": {"x": None, "y": None}},
    }
    written = json.dumps({"state": "I was charged twice", "questions": questions})
    assert sayso("ask", *shlex.split(typed)).answers == sayso("decide", stdin=written).answers


@pytest.fixture(scope="module")
def expected(sayso):
    return sayso("decide", stdin=request(name="choice")).answers


@pytest.mark.parametrize(
    "typed, stdin",
    [
        ("I was charged twice --choice billing,weather", ""),
        ("--choice billing,weather I was charged twice", ""),
        ("--choice billing, weather 'I was charged twice'", ""),
        ("--choice=' billing , weather, ' -- I was charged twice", ""),
        ("--choice billing,weather", "I was charged twice\n"),
        ("- --choice billing,weather", "\ufeffI was charged twice\r\n"),
    ],
)
def test_ways_of_typing_one_question(sayso, expected, typed, stdin):
    assert sayso("ask", *shlex.split(typed), stdin=stdin).answers == expected


@pytest.mark.parametrize(
    "typed, message",
    [
        ("hi", "There is no question"),
        ("--choice a,b", "There is no text"),
        ("hi --choice a", "at least 2 labels"),
        ("hi --score 'a,b, a'", 'lists "a" twice'),
        ("hi --choice a,,b", "empty label"),
        ("hi --choice a,tech support", 'Is "support" part of TEXT, or of --choice?'),
        ("--choice a, tech support", 'Is "support" part of TEXT'),
        ("--boolean is it spam", 'Is "it" part of TEXT, or of --boolean?'),
        ("hi --boolean --json", "--boolean needs a value"),
        ("hi --boolean ' '", "--boolean has no text"),
        ("hi --choice a,b --describe c=text", "names no label"),
        ("hi --choice a,b --true yes", "Put it after --boolean"),
        ("hi --instructions A --choice a,b --instructions B --score c,d", "already has"),
        ("hi --choice a,b --id q --score c,d --id q", 'Two questions have the id "q"'),
        ("'-5 degrees' --choice a,b", "goes after `--`"),
        ("caf\udce9 --choice a,b", "not UTF-8"),
        ("hi --choice caf\udce9,b", "not valid UTF-8"),
    ],
    ids=ascii,
)
def test_mistakes_name_their_fix(sayso, typed, message):
    done = sayso("ask", *shlex.split(typed))
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_a_bare_boolean_points_to_its_flags(sayso):
    done = sayso("ask", "hi", "--boolean", "Is this a greeting?", "--model", f"local/{MODEL}")
    assert (done.status, done.json["reason"]) == (3, "unsupported-input")
    assert "--true TEXT --false TEXT" in done.err


@pytest.mark.parametrize("piece, count", [("a", 2 << 20), ("é", 9 << 20), ("\x01", 3 << 20)])
def test_long_text_is_refused_and_never_cut(sayso, piece, count):
    done = sayso("ask", "--choice", "a,b", stdin=piece * count)
    assert (done.status, done.json["reason"]) == (3, "unsupported-input")
    assert "MiB" in done.json["guidance"]
