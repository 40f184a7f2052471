"""The exact requests of the System One and OpenAI Decisions providers, and their replies."""

import pytest
from mock_models import (
    ANSWERS,
    EVIDENCE,
    REQUEST,
    Reply,
    changed,
    decide,
    decisions_reply,
    reason_of,
    selecting,
    system_one_reply,
)


@pytest.fixture
def system_one(configured, server):
    return configured(selecting("typesafe/jev-latest", baseUrl=server.url))


@pytest.fixture
def openai(configured, server):
    """In an openclaw.json, `api` is about OpenAI's chat models."""
    return configured(selecting("openai/gpt-6-luna", baseUrl=server.url, api="openai-completions"))


def test_system_one_request_and_result(system_one, server):
    done = decide(system_one, REQUEST, "--rubric-version", "v7")
    assert server.requests[0].body.decode() == (
        f'{{"model":"jev-latest","state":{{"note":"{EVIDENCE}","size":2}},"questions":{{'
        '"asked":{"type":"noul","instructions":"Asked?","criteria":{"true":"Wanted"}},'
        r'"kind":{"type":"choice","instructions":"{\"task\":\"Kind?\"}",'
        r'"criteria":{"delete":"Removes data","write":null,"read":"[\"Looks\"]"}},'
        '"risk":{"type":"score","instructions":"Which level fits best?",'
        r'"criteria":["Harmless","{\"what\":\"Recoverable\"}",""]}}}'
    )
    usage = {"inputTokens": 371, "outputTokens": 79}
    assert done.json["result"] == {"model": "jev-1.14.0", "answers": ANSWERS, "usage": usage}
    assert '"delete":0.49,"write":0.5,"read":0}' in done.out
    provenance = done.json["provenance"]
    assert (provenance["providerId"], provenance["rubricVersion"]) == ("typesafe", "v7")


def test_what_other_system_one_servers_add_or_leave_out(system_one, server):
    reply = system_one_reply() | {"latency_ms": 3, "id": "x", "truncated": False, "model": "a:8b"}
    reply["usage"] = {"input_tokens": 5, "output_tokens": None, "cost": 0.1}
    server.script = [Reply(body=reply), Reply(body=changed(system_one_reply(), "usage", ...))]
    expected = {"model": "a:8b", "answers": ANSWERS, "usage": {"inputTokens": 5}}
    assert decide(system_one).json["result"] == expected
    assert "usage" not in decide(system_one).json["result"]


def test_openai_request_and_result(openai, server):
    done = decide(openai)
    assert server.requests[0].path == "/v1/decisions"
    assert server.requests[0].json == {
        "model": "gpt-6-luna",
        "input": f'{{"note":"{EVIDENCE}","size":2}}',
        "questions": [
            {
                "type": "predicate",
                "name": "asked",
                "instructions": "Asked?\nTrue criterion: Wanted",
            },
            {
                "type": "choice",
                "name": "kind",
                "instructions": '{"task":"Kind?"}',
                "choices": [
                    {"value": "delete", "description": "Removes data"},
                    {"value": "write"},
                    {"value": "read", "description": '["Looks"]'},
                ],
            },
            {
                "type": "score",
                "name": "risk",
                "instructions": "",
                "levels": [
                    {"label": "0", "description": "Harmless"},
                    {"label": "1", "description": '{"what":"Recoverable"}'},
                    {"label": "2"},
                ],
            },
        ],
    }
    usage = {"inputTokens": 702, "outputTokens": 0}
    assert done.json["result"] == {"model": "gpt-6-luna", "answers": ANSWERS, "usage": usage}


def assert_refused(program, server, sound, reason, changes):
    for path, value in changes:
        server.script = [Reply(body=changed(sound(), path, value))]
        assert reason_of(decide(program)) == reason, (path, value)


SHARED_FAULTS = [
    ("model", ...),
    ("model", ""),
    ("model", 1),
    ("answers", ...),
    ("usage", 5),
    ("usage.input_tokens", -1),
    ("usage.output_tokens", "3"),
]


def test_system_one_mismatches(system_one, server):
    faults = [
        ("answers", [1, 2, 3]),
        ("answers.asked", ...),
        ("answers.extra", {"type": "noul", "noul": 0}),
        ("answers.asked.type", "boolean"),
        ("answers.asked.noul", 1.0000001),
        ("answers.asked.noul", "0.5"),
        ("answers.asked.noul", None),
        ("answers.kind.choice", "Delete"),
        ("answers.kind.choice", ...),
        ("answers.kind.confidence", "high"),
        ("answers.kind.probabilities.read", ...),
        ("answers.kind.probabilities.other", 0),
        ("answers.kind.probabilities", {"delete": 0, "write": 0, "read": 0}),
        ("answers.risk.score", 2.01),
        ("answers.risk.probabilities", [0.04, 0.16, 0.8]),
        ("answers.risk.probabilities", {"1": 0.04, "2": 0.16, "3": 0.8}),
    ]
    assert_refused(system_one, server, system_one_reply, "invalid-response", SHARED_FAULTS + faults)
    declined = [("answers.asked", {"type": "refusal"}), ("truncated", True)]
    assert_refused(system_one, server, system_one_reply, "unsupported-input", declined)


def test_openai_mismatches(openai, server):
    faults = [
        ("answers.2", ...),
        ("answers", decisions_reply()["answers"][::-1]),
        ("answers.0.name", None),
        ("answers.0.type", "noul"),
        ("answers.0.probability", -0.01),
        ("answers.1.choice", True),
        ("answers.1.probabilities.0", ...),
        ("answers.1.probabilities.0.value", "write"),
        ("answers.1.probabilities.0.probability", None),
        ("answers.2.probabilities.1.value", "1"),
        ("answers.2.probabilities.1.label", "2"),
        ("answers.2.score", -1),
    ]
    assert_refused(openai, server, decisions_reply, "invalid-response", SHARED_FAULTS + faults)
    declined = [
        (f"answers.{index}", {"type": "refusal", "name": name})
        for index, name in enumerate(ANSWERS)
    ]
    assert_refused(openai, server, decisions_reply, "unsupported-input", declined)


@pytest.mark.parametrize(
    ("api", "labels"), [("systemone", 255), ("openai-decisions", 255), ("openai-completions", 25)]
)
def test_what_a_dialect_cannot_take_is_not_sent(configured, server, api, labels):
    program = configured(selecting("mock/model", api=api, baseUrl=server.url))

    def ask(**question):
        return decide(program, {"state": EVIDENCE, "questions": {"q": question}})

    for question in [
        {"type": "choice", "criteria": {f"l{n}": None for n in range(labels + 1)}},
        {"type": "score", "criteria": ["level"] * 11},
        {"type": "boolean", "instructions": " ", "criteria": {"true": None}},
    ]:
        assert reason_of(ask(**question)) == "unsupported-input"
    assert server.requests == []
    ask(type="choice", criteria={f"l{n}": None for n in range(labels)})
    ask(type="score", criteria=["level"] * 10)
    assert len(server.requests) == 2
