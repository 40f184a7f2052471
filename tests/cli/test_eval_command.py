import json
import os
import pty
import random
import signal
import statistics
from collections import Counter

import pytest
from program import MODEL

DEBERTA = f"local/{MODEL}"
EVAL = ("eval", "--model", DEBERTA)
TEAM = {"type": "choice", "criteria": {"billing": None, "weather": None, "Café": None}}
MOOD = {"type": "score", "criteria": ["calm", "upset", "furious"]}
OWED = {"type": "boolean", "criteria": {"true": "It is about money", "false": "It is about rain"}}
BARE = {"type": "boolean"}  # the model refuses it, unread


def case(expected, state="I was charged twice", questions=None, **extra):
    return {"state": state, "questions": questions or {"q": TEAM}, "expected": expected} | extra


def lines(*cases):
    return "".join(json.dumps(each) + "\n" for each in cases)


def card_of(done):
    assert done.status == 0, done.err
    return done.json["reports"][0]["models"][0]


def random_cases(seed):
    draw = random.Random(seed)
    states = ["Refund me now!", "Rain is due", "An espresso, please", "I hate this bill"]
    other_team = {"type": "choice", "criteria": {"billing": "An invoice", "sport": None}}
    for _ in range(16):
        team = draw.choice([TEAM, other_team])
        questions = {"team": team, "mood": MOOD, "owed": draw.choice([OWED, OWED, OWED, BARE])}
        expected = {
            "team": draw.choice(list(team["criteria"])),
            "mood": draw.randrange(3),
            "owed": draw.random() < 0.5,
        }
        yield case(expected, draw.choice(states), questions)


def marks_of(cases, replies):
    for line, (asked, reply) in enumerate(zip(cases, replies, strict=True), 1):
        for name, question in asked["questions"].items():
            mark = {"line": line, "name": name, "type": question["type"], "got": None}
            mark |= {"rubric": json.dumps([name, question]), "want": asked["expected"][name]}
            if reply["status"] == "ok":
                answer = reply["result"]["answers"][name]
                yes = answer.get("probabilityTrue")
                odds = answer["probabilities"] if yes is None else {False: 1 - yes, True: yes}
                odds = dict(enumerate(odds)) if isinstance(odds, list) else odds
                got = max(odds, key=odds.get)
                mark |= {"got": got, "p": odds[got], "score": answer.get("score")}
            yield mark | {"right": mark["got"] == mark["want"]}


def figures_of(marks):
    answered = [m for m in marks if m["got"] is not None]
    wanted = Counter((m["rubric"], m["want"]) for m in marks)
    given = Counter((m["rubric"], m["got"]) for m in answered)
    hits = Counter((m["rubric"], m["want"]) for m in marks if m["right"])
    types = {m["type"] for m in marks}
    f1 = statistics.mean(2 * hits[c] / (wanted[c] + given[c]) for c in wanted | given)
    if types == {"boolean"}:
        said_yes = [m["want"] for m in marks if m["right"] == m["want"]]
        f1 = 2 * sum(said_yes) / (len(said_yes) + sum(m["want"] for m in marks))
    elif "boolean" in types:
        f1 = None
    errors = [
        max(m["want"], 2 - m["want"]) if m["got"] is None else abs(m["score"] - m["want"])
        for m in marks
        if m["type"] == "score"
    ]
    bins = [[m for m in answered if min(int(m["p"] * 10), 9) == i] for i in range(10)]
    gaps = [abs(sum(m["p"] for m in b) - sum(m["right"] for m in b)) for b in bins]
    return {
        "answers": len(marks),
        "refused": len(marks) - len(answered),
        "accuracy": statistics.mean(m["right"] for m in marks),
        "balancedAccuracy": statistics.mean(hits[c] / wanted[c] for c in wanted),
        "f1": f1,
        "meanAbsoluteError": statistics.mean(errors) if errors else None,
        "calibrationError": sum(gaps) / len(answered),
    }


def test_figures_match_a_count_of_the_answers(sayso):
    cases = list(random_cases(seed=1))
    card = card_of(sayso(*EVAL, stdin=lines(*cases)))
    replies = sayso("decide", "--lines", "--model", DEBERTA, stdin=lines(*cases)).out.splitlines()
    marks = list(marks_of(cases, map(json.loads, replies)))
    groups = [(card, marks)]
    for key, field in [("types", "type"), ("questions", "name")]:
        assert len(card[key]) == 3
        groups += [(card[key][n], [m for m in marks if m[field] == n]) for n in card[key]]
    for shown, group in groups:
        counted = figures_of(group)
        assert {key: shown[key] for key in counted} == pytest.approx(counted, abs=1e-6)
        # Wilson's ends are the rates from which the result lies 1.96 standard errors away.
        low, high = shown["accuracyInterval"]
        assert low <= shown["accuracy"] <= high and low < high
        for end in low, high:
            spread = 1.959964**2 * end * (1 - end) / len(group)
            assert (shown["accuracy"] - end) ** 2 == pytest.approx(spread, abs=1e-5)

    wrong = [m for m in marks if m["got"] is not None and not m["right"]]
    wrong.sort(key=lambda m: (-m["p"], m["line"], m["name"]))
    assert [(m["line"], m["question"], m["expected"], m["answer"]) for m in card["misses"]] == [
        (m["line"], m["name"], m["want"], m["got"]) for m in wrong[:10]
    ]
    confusions = Counter((m["rubric"], m["want"], m["got"]) for m in wrong)
    assert [c["count"] for c in card["confusions"]] == [n for _, n in confusions.most_common(10)]
    (refusal,) = card["refusals"]
    assert (refusal["reason"], refusal["cases"]) == ("unsupported-input", card["refused"] / 3)
    assert 0 < card["medianMs"] <= card["p95Ms"]


def test_other_spellings_mean_the_same(sayso):
    questions = {"team": TEAM, "mood": MOOD, "owed": OWED}

    def figures(*rows, start="", end="\n"):
        cases = [case(dict(zip(questions, row, strict=False)), questions=questions) for row in rows]
        card = card_of(sayso(*EVAL, stdin=start + lines(*cases).replace("\n", end)))
        return card["questions"], [(m["expected"], m["answer"]) for m in card["misses"]]

    plain = figures(["Café", 2, True], ["billing", 0, False], ["weather", 1])
    loose = [["CAFÉ", "2", "True"], [" billing ", "Calm", 0], ["weather", 1.0, None]]
    assert figures(*loose, start="\ufeff", end="\r\n\r\n") == plain
    assert plain[0]["owed"]["answers"] == 2


def test_the_order_of_labels_does_not_split_a_rubric(sayso):
    reordered = TEAM | {"criteria": dict(reversed(TEAM["criteria"].items()))}
    cases = lines(case("weather", id=2**60 + 1), case("weather", questions={"q": reordered}))
    card = card_of(sayso(*EVAL, stdin=cases))
    assert card["confusions"] == [
        {"question": "q", "expected": "weather", "answer": "billing", "count": 2, "firstLine": 1}
    ]
    assert {miss["id"] for miss in card["misses"]} == {2**60 + 1, None}


def asking(expected, **question):
    return json.dumps(case(expected, questions={"q": question}))


@pytest.mark.parametrize(
    "line, message",
    [
        ('{"state": "x",', "Not valid JSON"),
        ("[]", "jq -c"),
        (json.dumps({"state": "x", "questions": {"q": TEAM}}), 'Add "expected": {"q": ANSWER}'),
        (json.dumps({"questions": {"q": TEAM}, "expected": "billing"}), "state is missing"),
        (json.dumps(case({"r": "billing"})), "expected.r matches no question"),
        (asking("biling", **TEAM), 'Write one of ["billing", "weather", "Café"]'),
        (asking("AB", type="choice", criteria={"ab": None, "Ab": None}), "could mean several"),
        (asking("1", type="score", criteria=["1", "2", "3"]), "could mean several"),
        (asking(3, **MOOD), "from 0 to 2"),
        (asking(1.5, **MOOD), "from 0 to 2"),
        (asking("maybe", **OWED), "true or false"),
        (asking(True, type="Boolean"), 'Did you mean "boolean"'),
    ],
)
def test_bad_lines_are_found_before_any_model_is_needed(sayso, tmp_path, line, message):
    modelless = sayso.having(HF_HUB_CACHE=tmp_path, SAYSO_HOME=tmp_path)
    done = modelless(*EVAL, stdin=f"{lines(case('billing'))}\n{line}\n{line}")
    assert (done.status, done.out) == (2, "")
    assert "standard input, line 3" in done.err and "line 4" in done.err
    assert message in done.err


def test_no_cases(sayso):
    done = sayso(*EVAL, stdin="\ufeff\r\n")
    assert done.status == 2 and "no cases" in done.err


def test_an_unavailable_model_gets_no_score(sayso, tmp_path):
    cases = lines(case("billing"))
    for done, reason in [
        (sayso.having(HF_HUB_CACHE=tmp_path, SAYSO_HOME=tmp_path)(*EVAL, stdin=cases), None),
        (sayso(*EVAL, "--model", "local/typo", stdin=cases), "unsupported-input"),
        (sayso(*EVAL, "--timeout", "0.001", stdin=cases), "deadline"),
    ]:
        assert (done.status, done.json["status"]) == (3, "unavailable")
        assert done.json["guidance"] in done.err and reason in (None, done.json["reason"])


def test_inputs_that_are_all_refused_score_nothing(sayso):
    card = card_of(sayso(*EVAL, stdin=lines(case(False, questions={"q": BARE}))))
    assert (card["accuracy"], card["f1"], card["refused"]) == (0, 0, 1)
    assert card["calibrationError"] is card["medianMs"] is None


def test_several_files_and_models(sayso, tmp_path):
    right, wrong = tmp_path / "right.jsonl", tmp_path / "wrong.jsonl"
    right.write_text(lines(case("billing")))
    wrong.write_text(lines(case("weather", id="\x1b[2J", questions={"q\a": TEAM})))
    words = (*EVAL, "--model", f"onnx/{MODEL}", right, wrong)
    assert [
        (report["file"], [card["accuracy"] for card in report["models"]])
        for report in sayso(*words).json["reports"]
    ] == [(str(right), [1, 1]), (str(wrong), [0, 0])]
    shown = sayso.on_terminal(*words).out
    rows = [row.split() for row in shown.splitlines()]
    assert ["Accuracy", "100.0%", "100.0%"] in rows and ["Accuracy", "0.0%", "0.0%"] in rows
    assert "0 of 1 cases" in shown
    assert r"q\u0007: expected weather, got billing (line 1, id \u001b[2J)" in shown


def test_ctrl_c_ends_the_run(sayso, tmp_path):
    (tmp_path / "many").write_text(lines(case("billing")) * 2000)
    screen, device = pty.openpty()
    with sayso.start(*EVAL, tmp_path / "many", stderr=device) as process:
        os.close(device)
        shown = b""
        while b"of 2000 cases" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stdout.read()) == (-signal.SIGINT, b"")
    os.close(screen)
