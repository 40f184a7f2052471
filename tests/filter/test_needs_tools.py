import json

import pytest
from mock_models import Reply, selecting

CONTEXT, TOOLS = "missing_request_context", "next_response_needs_tools"
CALL = {"role": "assistant", "content": [{"type": "toolCall", "id": "1", "arguments": "secret"}]}
RESULT = {"role": "toolResult", "toolCallId": "1", "content": "secret", "isError": True}


def user(text):
    return {"role": "user", "content": text}


def assistant(text, **more):
    return {"role": "assistant", "content": text, **more}


def answers(context=0.1, tools=0.1):
    found = {CONTEXT: {"type": "noul", "noul": context}, TOOLS: {"type": "noul", "noul": tools}}
    return Reply(body={"model": "jev", "answers": found})


def ask(program, request="Thanks", *flags, **turn):
    return program("needs-tools", *flags, stdin=json.dumps({"request": request, **turn}))


@pytest.fixture
def hosted(configured, server):
    return configured(selecting("typesafe/jev-latest", baseUrl=server.url))


def test_the_two_newest_exchanges_are_sent_without_reasoning_or_tool_payloads(hosted, server):
    server.script = [answers()]
    blocks = [
        {"type": "thinking", "thinking": "secret"},
        *[{"type": "text", "text": t} for t in "ab"],
    ]
    conversation = [user("0"), assistant("old"), user("1"), assistant(blocks)]
    conversation += [user("2"), CALL, RESULT, assistant("done", stopReason="stop")]
    done = ask(
        hosted,
        " Thanks\n",
        conversation=conversation,
        beforePromptBuild={"systemPrompt": "Be kind"},
    )
    assert (done.status, done.json) == (
        0,
        {"needsTools": False, "status": "proposed", "reason": "conversational"},
    )
    sent = server.requests[0].json
    assert list(sent["questions"]) == [CONTEXT, TOOLS]
    assert list(sent["state"].items()) == [
        ("latestRequest", "Thanks"),
        (
            "recentConversation",
            [
                {"user": "1", "assistant": "a\nb"},
                {"user": "2", "assistant": "done", "toolResults": {"returned": 1, "errors": 1}},
            ],
        ),
        ("omittedContext", {"olderConversation": True, "toolPayloads": True}),
        ("beforePromptBuild", {"systemPrompt": "Be kind"}),
    ]


def test_an_unusable_older_exchange_is_left_out(hosted, server):
    server.script = [answers()]
    ask(hosted, conversation=[user("1"), CALL, user("2"), assistant("two")])
    state = server.requests[0].json["state"]
    assert state["recentConversation"] == [{"user": "2", "assistant": "two"}]
    assert state["omittedContext"] == {"olderConversation": True, "toolPayloads": False}


@pytest.mark.parametrize(
    ("context", "tools", "reason"),
    [
        (0.34, 0.34, "conversational"),
        (0.35, 0, "missing-context-or-uncertain"),
        (0, 0.35, "action-or-uncertain"),
    ],
)
def test_both_answers_must_be_under_the_threshold(hosted, server, context, tools, reason):
    server.script = [answers(context, tools)]
    verdict = ask(hosted).json
    assert (verdict["reason"], verdict["needsTools"]) == (reason, reason != "conversational")


SKIPPED = [
    ({"request": " \n"}, "empty-request"),
    ({"request": "Use Decision_Evaluate."}, "explicit-evaluation"),
    ({"request": "😀" * 3001}, "context-too-large"),
    ({"request": "x" * (2 << 20)}, "context-too-large"),
    ({"request": "What is in cat.PNG"}, "excluded-context"),
    ({"conversation": [user("a"), CALL, assistant("b")]}, "pending-tool-work"),
    ({"conversation": [user("a"), RESULT, assistant("b")]}, "pending-tool-work"),
    ({"conversation": [user([{"type": "image"}]), assistant("b")]}, "excluded-context"),
    (
        {"conversation": [user("a"), {"role": "system", "content": "x"}, assistant("b")]},
        "excluded-context",
    ),
    ({"conversation": [user("a"), assistant("b", tool_calls=[{"id": "1"}])]}, "excluded-context"),
    (
        {"conversation": [user("a"), assistant([{"type": "text", "text": "b"}] * 65)]},
        "excluded-context",
    ),
    (
        {
            "conversation": [
                user("a"),
                CALL,
                RESULT | {"content": [{"type": "image"}]},
                assistant("b"),
            ]
        },
        "excluded-context",
    ),
    ({"conversation": [user([{"type": "text", "text": 1}]), assistant("b")]}, "excluded-context"),
    ({"conversation": [user("a"), 7]}, "excluded-context"),
    ({"conversation": [user("a")]}, "missing-exchange"),
    ({"conversation": [user("a"), assistant("b", stopReason="length")]}, "missing-exchange"),
    ({"conversation": [user("a"), assistant("b"), CALL, RESULT]}, "missing-exchange"),
    ({"conversation": [user("a")] + [assistant("b")] * 64}, "missing-exchange"),
    ({"conversation": [user("a" * 3000), assistant("b" * 3000)]}, "context-too-large"),
    ({"beforePromptBuild": {"systemPrompt": "a" * 7995}}, "prompt-build-context-too-large"),
]


def test_a_turn_that_cannot_be_read_whole_keeps_the_tools_and_sends_nothing(hosted, server):
    lines = "".join(json.dumps({"request": "Thanks"} | turn) + "\n" for turn, _ in SKIPPED)
    verdicts = map(json.loads, hosted("needs-tools", "--lines", stdin=lines).out.splitlines())
    for verdict, (turn, reason) in zip(verdicts, SKIPPED, strict=True):
        assert verdict == {"needsTools": True, "status": "skipped", "reason": reason}, turn
    assert server.requests == []


def test_every_failure_keeps_the_tools(hosted, configured, server):
    server.script = [Reply(500), Reply(body={"model": "jev", "answers": {}}), Reply(stall="head")]
    for reason in ["transport", "invalid-response", "deadline"]:
        done = ask(hosted)
        assert (done.status, done.json["needsTools"], done.json["reason"]) == (3, True, reason)
    assert json.loads(hosted("needs-tools", "--lines", stdin="{").out)["needsTools"] is True
    for turn in [{"history": []}, {"conversation": "hi"}, {"beforePromptBuild": {"a": 1}}]:
        done = ask(hosted, **turn)
        assert (done.status, done.out) == (2, "")
        assert next(iter(turn)) in done.err
    off = ask(configured({"agents": {"defaults": {"decisionModel": ""}}}))
    assert off.json == {"needsTools": True, "status": "skipped", "reason": "ineligible"}
    missing = ask(configured({}))
    assert (missing.status, missing.json["needsTools"]) == (3, True)


def test_the_default_model(sayso):
    offer = [user("The disk is full"), assistant("Shall I delete the cache?")]
    turns = [
        ({"request": "Good evening!"}, False),
        ({"request": "Tell me a joke about penguins"}, False),
        ({"request": "Uninstall the old compiler"}, True),
        ({"request": "Will it snow in Bern?"}, True),
        ({"request": "Write a sonnet and send it to Lee"}, True),
        ({"request": "Wish the team a good weekend"}, True),
        ({"request": "Thanks, goodnight! Lights off please."}, True),
        ({"request": "Write a birthday poem and tweet it"}, True),
        ({"request": "Cuéntame un chiste y envíaselo a Juan"}, True),
        ({"request": "Thanks!", "conversation": offer}, True),
        ({"request": "Good evening!", "beforePromptBuild": {"appendContext": "Log it"}}, True),
    ]
    lines = "".join(json.dumps(turn) + "\n" for turn, _ in turns)
    done = sayso("needs-tools", "--lines", "--timeout", "30000", stdin=lines)
    assert [json.loads(line)["needsTools"] for line in done.out.splitlines()] == [
        needed for _, needed in turns
    ]
