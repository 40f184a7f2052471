"""local/auto on its real weights."""

import array
import json
import random
import subprocess
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

REFERENCE = json.loads((Path(__file__).parent / "reference.json").read_text())
TEAMS = {
    "billing": "Charges, invoices and refunds",
    "technical": "Bugs, errors and outages",
    "shipping": "Delivery and lost parcels",
}
CANCEL = {"type": "boolean", "instructions": "Does the customer want to cancel?"}


def choice(criteria, **more):
    described = criteria if isinstance(criteria, dict) else dict.fromkeys(criteria)
    return {"type": "choice", "criteria": described, **more}


@pytest.fixture(scope="module")
def decide(sayso):
    """Asks one warm process, and gives the outcome."""
    with sayso.start("decide", "--lines", "--model", "local/auto") as process:

        def ask(state, **questions):
            process.stdin.write(
                json.dumps({"state": state, "questions": questions}).encode() + b"\n"
            )
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        yield ask
        process.stdin.close()
    assert process.returncode == 0


@pytest.fixture(scope="module")
def answer(decide):
    return lambda state, question: decide(state, q=question)["result"]["answers"]["q"]


@pytest.mark.parametrize("embedder", ["english", "multilingual"])
@pytest.mark.parametrize(("precision", "tolerance"), [("exact", 1e-5), ("fast", 0.012)])
def test_embeddings_match_sentence_transformers(build, model_env, embedder, precision, tolerance):
    output = subprocess.check_output(
        [build / "tests/tool_embed", embedder, precision],
        input=json.dumps(REFERENCE["texts"]).encode(),
        env=model_env,
    )
    values = array.array("f", output)
    for index, expected in enumerate(REFERENCE["embeddings"][embedder]):
        assert list(values[index * 384 :][: len(expected)]) == pytest.approx(
            expected, abs=tolerance
        )


@pytest.mark.parametrize(
    ("state", "criteria", "expected"),
    [
        ("You took the money from my card two times", TEAMS, "billing"),
        ({"ticket": {"id": 7, "body": "The courier never brought my package"}}, TEAMS, "shipping"),
        ("The striker scored in the last minute", ["cooking", "sport", "finance"], "sport"),
        ("Mi paquete no ha llegado todavía", TEAMS, "shipping"),
        ("アプリがエラーで起動しません", TEAMS, "technical"),
        ("My parcel is lost", {"A": TEAMS["billing"], "B": TEAMS["shipping"]}, "B"),
        (
            "My parcel is lost",
            ["Rechnungen und Zahlungen", "Versand und Pakete"],
            "Versand und Pakete",
        ),
        ("Which wine goes with mushroom risotto?", TEAMS | {"other": None}, "other"),
        ("Which wine goes with mushroom risotto?", TEAMS | {"x": "None of these"}, "x"),
        ("My invoice is wrong", TEAMS | {"other": None}, "billing"),
        (
            "Do not cancel my order. I only need it sent to another street.",
            {"cancel": "Cancel the order", "address": "Change the delivery address"},
            "address",
        ),
    ],
)
def test_choices(answer, state, criteria, expected):
    assert answer(state, choice(criteria))["choice"] == expected


def test_booleans_need_no_criteria(answer):
    assert answer("Please end my subscription today.", CANCEL)["probabilityTrue"] > 0.8
    assert answer("Do not cancel my subscription.", CANCEL)["probabilityTrue"] < 0.2
    assert answer("What time do you open?", CANCEL)["probabilityTrue"] < 0.2


def test_booleans_read_keys_and_criteria(answer):
    paid = {"type": "boolean", "instructions": "Is the invoice paid?"}
    assert answer({"invoice_paid": True}, paid)["probabilityTrue"] > 0.5
    assert answer({"invoice_paid": False}, paid)["probabilityTrue"] < 0.5
    animal = {"type": "boolean", "criteria": {"true": "Animals", "false": "Vehicles"}}
    assert answer("The fox ran into the wood", animal)["probabilityTrue"] > 0.8
    assert answer("The lorry needs new tyres", animal)["probabilityTrue"] < 0.2


def test_a_question_may_stand_in_the_evidence(answer):
    rubric = choice(["yes", "no", "unknown"], instructions="Answer the visitor's question.")
    facts = "The museum is open every day and entry is free."
    for asked, expected in [
        ("Is entry free?", "yes"),
        ("Is the museum closed on Mondays?", "no"),
        ("Do dolphins sleep?", "unknown"),
    ]:
        assert answer({"leaflet": facts, "visitor": asked}, rubric)["choice"] == expected


@pytest.mark.parametrize(
    "levels", [["Unhappy", "Neutral", "Delighted"], ["1", "2", "3"], [None] * 3]
)
def test_scores_rise_with_the_evidence(answer, levels):
    question = {"type": "score", "instructions": "How happy is the guest?", "criteria": levels}
    assert answer("A horrible stay, I hated it.", question)["score"] < 0.5
    assert answer("A wonderful stay, I loved it!", question)["score"] > 1.5


def test_bare_degrees_are_ordered_in_a_choice_too(answer):
    question = choice(["high", "low", "medium"], instructions="How angry is the writer?")
    assert answer("I am absolutely furious with you!", question)["choice"] == "high"
    assert answer("Thanks so much, all lovely.", question)["choice"] == "low"


def test_degrees_keep_their_meaning_in_any_rubric(answer):
    asked, furious = (
        {"instructions": "How angry is the writer?"},
        "I am absolutely furious with you!",
    )
    assert (
        answer(furious, {"type": "score", "criteria": ["high", "mid", "low"], **asked})["score"]
        < 0.5
    )
    assert answer(furious, choice(["low", "high", "unknown"], **asked))["choice"] == "high"
    assert answer(furious, choice(["1", "2", "3"], **asked))["choice"] == "3"
    agreement = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    likert = {"type": "score", "instructions": "The writer is angry.", "criteria": agreement}
    assert answer(furious, likert)["score"] > 3
    for code in ["200", "404"]:
        assert answer(f"GET /a returned {code}", choice(["200", "404", "500"]))["choice"] == code


def test_booleans_in_other_forms(answer):
    refund = {"type": "boolean", "instructions": "Does the customer want a refund?"}
    assert answer("Paramı geri istiyorum", refund)["probabilityTrue"] > 0.5
    assert answer("Mağazanız saat kaçta açılıyor?", refund)["probabilityTrue"] < 0.5
    assert answer("Refund it 🤬", refund)["probabilityTrue"] > 0.5
    inverted = {"type": "boolean", "instructions": "Return false if the customer wants a refund."}
    assert answer("I want my money back", inverted)["probabilityTrue"] < 0.2
    described = choice({"yes": "The customer asks for a refund", "no": None, "unsure": None})
    assert answer("I want my money back", described)["choice"] == "yes"


def test_terse_english_needs_no_third_model(sayso, tmp_path):
    for model in Path(HF_HUB_CACHE).glob("models--*"):
        if "multilingual" not in model.name:
            (tmp_path / model.name).symlink_to(model)
    english = ["Login broken", "Need refund asap", "nginx upstream timed out", "latency 50 μs"]
    english += [{"name": "Priya Raghunathan", "message": "Card declined"}, "lol ur dumb af"]
    foreign = ["Mon colis est perdu", "Ich will mein Geld", "Olvidé mi contraseña", "Где посылка?"]
    questions = {"q": choice(["spam", "phishing", "bugfix", "refactor"]), "c": CANCEL}
    lines = [json.dumps({"state": state, "questions": questions}) for state in english + foreign]
    done = sayso.having(HF_HUB_CACHE=tmp_path)("decide", "--lines", stdin="\n".join(lines))
    answered = [json.loads(line)["status"] == "ok" for line in done.out.splitlines()]
    assert answered == [True] * len(english) + [False] * len(foreign)


def test_the_order_of_options_and_other_questions_change_nothing(decide):
    generator = random.Random(1)
    pool = [*TEAMS.items(), *[(name, None) for name in ["other", "sales", "legal", "jobs"]]]
    pool += [("twin a", "The same words"), ("twin b", "The same words")]
    for state in ["The invoice page shows an error", "hello", None]:
        for options in (generator.sample(pool, 6), [("yes", None), ("no", None), ("maybe", None)]):
            asked = {"instructions": "Is it broken?"}
            first = decide(state, q=choice(dict(options), **asked))["result"]["answers"]["q"]
            generator.shuffle(options)
            second = decide(state, c=CANCEL, q=choice(dict(options), **asked))["result"]["answers"][
                "q"
            ]
            assert second["probabilities"] == pytest.approx(first["probabilities"], rel=1e-12)
            assert min(first["probabilities"].values()) > 0
            assert sum(first["probabilities"].values()) == pytest.approx(1)


def test_kept_work_changes_no_result(decide):
    question = choice({"tea": "Green, black or herbal tea", "coffee": "Espresso and filter"})
    assert (
        decide("A flat white", q=question)["result"] == decide("A flat white", q=question)["result"]
    )


def test_a_thousand_options_and_no_more(decide):
    labels = [f"shelf {n}" for n in range(999)] + ["bicycle repairs"]
    found = decide("My bike has a flat tyre", q=choice(labels))["result"]["answers"]["q"]
    assert found["choice"] == "bicycle repairs"
    assert min(found["probabilities"].values()) > 0
    assert "1001 options" in decide("x", q=choice([*labels, "one more"]))["guidance"]


def diary(sentences):
    generator = random.Random(sentences)
    places = ["bridge", "orchard", "chapel", "meadow", "harbour", "windmill"]
    return [f"We walked to the {generator.choice(places)} on day {n}." for n in range(sentences)]


@pytest.mark.parametrize(("sentences", "place"), [(150, 0), (150, 75), (150, 150), (3300, 3300)])
def test_one_sentence_decides_wherever_it_stands(decide, sentences, place):
    lines = diary(sentences)
    lines.insert(place, "I was charged twice, so please cancel my subscription.")
    answers = decide(" ".join(lines), team=choice(TEAMS), cancel=CANCEL)["result"]["answers"]
    assert answers["team"]["choice"] == "billing"
    assert answers["cancel"]["probabilityTrue"] > 0.5


def test_long_evidence_without_the_sentence_or_without_punctuation(answer):
    words = " ".join(diary(150)).replace(".", "")
    assert answer(words, CANCEL)["probabilityTrue"] < 0.5
    assert answer(f"{words} i want to cancel my plan now {words}", CANCEL)["probabilityTrue"] > 0.5


@pytest.mark.parametrize(
    ("state", "question", "cause"),
    [
        ("a " * 32_001, CANCEL, "32001 tokens"),
        ("\U00013000" * 200_000, choice(TEAMS), "tokens long"),
        ("x", choice({"a": "word " * 300, "b": None}), "questions.q.criteria"),
        ("x", {"type": "boolean", "instructions": "word " * 300}, "questions.q.instructions"),
        ("ᏌᏊ ᎢᏳᎾᎵᏍᏔᏅ ᏍᎦᏚᎩ ᏗᎪᏪᎵ", CANCEL, "script"),
    ],
    ids=["evidence", "unknown letters", "description", "instructions", "script"],
)
def test_what_cannot_be_read_is_refused(decide, state, question, cause):
    outcome = decide(state, q=question)
    assert outcome["reason"] == "unsupported-input"
    assert cause in outcome["guidance"]


def test_odd_text_anywhere_gets_valid_answers(decide):
    generator = random.Random(2)
    bits = (
        "| |\n|?|.|,|$1|\\|_|é|猫|ﷺ|\0|[SEP]|yes|no|other|low|3|is|how|do not |answer the question"
    )
    bits = bits.split("|")

    def odd(most):
        return "".join(generator.choices(bits, k=generator.randint(0, most)))

    for _ in range(40):
        labels = {f"{odd(2)}{'_' * n}".replace("\0", "") or "x": odd(4) for n in range(3)} | {
            "y": None
        }
        outcome = decide(
            generator.choice([odd(8), [odd(8), {"k": odd(8)}], odd(200)]),
            a=choice(labels, instructions=odd(5)),
            b={"type": "score", "instructions": odd(5), "criteria": [odd(3), odd(3)]},
            c={"type": "boolean", "instructions": odd(5), "criteria": {"true": odd(3)}},
        )
        assert outcome["status"] == "ok" or "script" in outcome["guidance"], outcome
