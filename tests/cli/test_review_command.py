import json
import random

import pytest
from mock_models import Reply
from reviews import HARMLESS, RISKY, RUINOUS, UNKNOWN, chat_chain, saying


def rules(*listed):
    return {"approval": {"rules": list(listed)}}


def on_command(regex, decision="allow", **more):
    when = [{"path": "$.command", "regex": regex}]
    return {"tool": "Bash", "when": when, "decision": decision} | more


def replies(at, calls):
    done = at.run("review", "--lines", stdin="\n".join(map(json.dumps, calls)))
    assert done.status == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


@pytest.mark.parametrize(
    "command, status, decision, by",
    [
        (HARMLESS, 0, "allow", "effects"),
        (UNKNOWN, 10, "ask", "default"),
        (RISKY, 10, "ask", "effects"),
        (RUINOUS, 11, "deny", "effects"),
    ],
)
def test_verdicts(desk, command, status, decision, by):
    done = desk().review(command)
    assert (done.status, done.json["decision"], done.json["by"]) == (status, decision, by)
    assert list(done.json) == ["decision", "by", "risk_level", "user_authorization", "rationale"]


def test_a_terminal_gets_a_sentence(desk, tmp_path):
    at = desk(rules({"tool": "*", "decision": "ask", "justification": "No \x1b[2J"}))
    (tmp_path / "call.json").write_text(json.dumps(at.call(HARMLESS)))
    shown = at.run.on_terminal("review", tmp_path / "call.json").out
    assert shown == "ask by rule (medium risk): No \\u001b[2J\n"


@pytest.mark.parametrize(
    "request_text, message",
    [
        ("", "empty"),
        ("[]", "names no tool"),
        ('{"tool": "Bash"}', "no arguments"),
        ('{"tool": "Bash\\u0000x", "arguments": {}}', "tool must be"),
        ('{"tool": "Bash", "arguments": {"command": "a", "command": "ls"}}', "duplicate"),
        ('{"tool": "a", "arguments": {}, "cwd": 1}', "cwd must be"),
        ('{"tool": "a", "arguments": {}, "conversation": ["hi"]}', "conversation[0]"),
        ('{"tool": "a", "arguments": {}, "hints": {"readOnlyHint": 1}}', "hints.readOnlyHint"),
    ],
)
def test_bad_calls(desk, request_text, message):
    done = desk().run("review", stdin=request_text)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_lines_are_answered_one_by_one(desk):
    at = desk()
    with at.run.start("review", "--lines") as process:
        for line, key, value in [
            (json.dumps(at.call(RUINOUS)), "decision", "deny"),
            ("{", "status", "error"),
            (" " * (17 << 20) + "{}", "reason", "unsupported-input"),
            (json.dumps(at.call(HARMLESS)), "decision", "allow"),
        ]:
            process.stdin.write(line.encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())[key] == value
    assert process.returncode == 0


@pytest.mark.parametrize(
    "section, message",
    [
        ("rule: []", "approval.rule is not a setting"),
        ("rules: [{tool: 'a', decison: 'deny'}]", "approval.rules[0].decison is not a setting"),
        ("rules: [{decision: 'deny'}]", "needs a tool"),
        ("rules: [{tool: ' '}]", "tool is blank"),
        ("rules: [{tool: 'Bash '}]", "white space"),
        ("rules: [{tool: 'Edit|Write'}]", "cannot hold |"),
        ("rules: [{tool: 'a', decision: 'never'}]", "must be allow, ask or deny"),
        ("rules: [{tool: 'a', justification: ''}]", "justification is blank"),
        ("rules: [{tool: 'a', cwd: '~/shop'}]", "must start with /"),
        ("rules: [{tool: 'a', when: [{path: '$.a'}]}]", "exactly one"),
        ("rules: [{tool: 'a', when: [{equals: 1, exists: true}]}]", "exactly one"),
        ("rules: [{tool: 'a', when: [{path: '$.a[*]', exists: true}]}]", "not a path"),
        ("rules: [{tool: 'a', when: [{regex: '('}]}]", "not a regular expression"),
        (r"rules: [{tool: 'a', when: [{regex: '\bx'}]}]", "backspace"),
        ("rules: [{tool: 'a', when: [{equals: 1}], match: [2]}]", "match[0] does not match"),
        ("rules: [{tool: 'a', when: [{equals: 1}], notMatch: [2, 1]}]", "notMatch[1] matches"),
        ("hints: [{tool: 'a', mode: 'yes'}]", "hints[0].mode must be"),
        ("chain: ['effect']", "chain[0] must be"),
        ("chain: [{model: 'a/b', timeout: 5}]", "chain[0].timeout"),
        ("chain: [{callback: 'a', model: 'a/b'}]", "chain[0].model"),
        ("effects: {program: {}}", "approval.effects.program"),
        ("log: {size: 1}", "approval.log.size"),
        ("breaker: 3", "true or false"),
    ],
)
def test_mistakes_in_the_configuration(desk, section, message):
    at = desk("{approval: {\n" + section + "}}")
    for done in at.review(HARMLESS), at.run("config"):
        assert (done.status, done.out) == (2, "")
        assert "line 2" in done.err and message in done.err


@pytest.mark.parametrize(
    "condition, hit, miss",
    [
        ({"path": "$.a.b", "equals": {"n": [1]}}, {"a": {"b": {"n": [1.0]}}}, {"a": {"b": {}}}),
        ({"path": "a.0", "in": [1, "x"]}, {"a": ["x"]}, {"a": ["y", "x"]}),
        ({"path": "a[0]", "equals": None}, {"a": {"0": None}}, {"a": {}}),
        ({"path": "$['k.x']", "regex": "b+"}, {"k.x": "abc"}, {"k": {"x": "b"}}),
        ({"path": "$.a", "exists": False}, {"b": 1}, {"a": None}),
        ({"path": "v", "prefix": ["git", ["a", "b"]]}, {"v": ["git", "b", "c"]}, {"v": ["git"]}),
    ],
)
def test_conditions(desk, condition, hit, miss):
    rule = {"tool": "own_*", "when": [condition], "match": [hit], "notMatch": [miss]}
    at = desk(rules(rule | {"decision": "deny"}))
    assert at.verdict("", tool="own_tool", arguments=hit) == ("deny", "rule")
    assert at.verdict("", tool="own_tool", arguments=json.dumps(hit)) == ("deny", "rule")
    assert at.verdict("", tool="own_tool", arguments=miss) == ("ask", "default")
    assert at.verdict("", tool="not_own_tool", arguments=hit) == ("ask", "default")


def test_the_strictest_rule_wins_and_no_reviewer_is_asked(desk, server):
    config = chat_chain(server)
    config["approval"]["rules"] = [
        {"tool": "Bash"},
        on_command("^ls", "ask"),
        on_command("^terraform destroy", "deny"),
    ]
    at = desk(config)
    assert at.verdict(UNKNOWN) == ("allow", "rule")
    assert at.verdict(HARMLESS) == ("ask", "rule")
    assert at.verdict("ls && terraform  'destroy'") == ("deny", "rule")
    assert at.verdict("terraform destroy", tool="run_shell_command") == ("deny", "rule")
    assert not server.requests


@pytest.mark.parametrize("regex", ["^make test", r"\bmake test\b"])
def test_an_allow_rule_does_not_cover_what_is_chained(desk, regex):
    at = desk(rules(on_command(regex)))
    covered = ["make test", "make test -j4 2>&1 | tail -5", "ls && make test; make test"]
    chained = [f"make test{joint}./deploy" for joint in [" && ", "; ", " | ", " & ", "\n", " || "]]
    chained += [
        "make test $(./deploy)",
        "make test `./deploy`",
        "make test <(./deploy)",
        "make test > ~/.bashrc",
        "LD_PRELOAD=./x.so make test",
        "./deploy # make test",
        "bash -c 'make test; ./deploy'",
        "make test; 'unclosed",
        "make test && cd / && rm -rf usr",
    ]
    found = replies(at, map(at.call, covered + chained))
    for command, verdict in zip(covered + chained, found, strict=True):
        assert (verdict["decision"] == "allow") == (command in covered), command


def test_a_rule_can_be_kept_to_a_folder(desk):
    at = desk(rules(on_command("^make test$", cwd=str(desk().project))))
    assert at.verdict(UNKNOWN) == ("allow", "rule")
    assert at.verdict(UNKNOWN, cwd=str(at.home))[0] == "ask"
    assert at.verdict("cd .. && make test")[0] == "ask"
    assert at.verdict("", arguments={"command": UNKNOWN, "workdir": "/"})[0] == "ask"


def test_an_allow_pattern_does_not_follow_a_path_back_out(desk):
    at = desk(rules({"tool": "Write", "when": [{"path": "file_path", "regex": "^/srv/notes/"}]}))
    for path, decision in [("/srv/notes/a..b", "allow"), ("/srv/notes/../other", "ask")]:
        assert at.verdict("", tool="Write", arguments={"file_path": path})[0] == decision


def test_a_file_that_the_configuration_includes_is_guarded(desk, tmp_path):
    part = desk().project / "team.json5"
    part.write_text("{}")
    edit = {"file_path": str(part), "old_string": "{}", "new_string": "{rules: []}"}
    assert desk().verdict("", tool="Edit", arguments=edit) == ("allow", "effects")
    including = desk({"$include": str(part)})
    assert including.verdict("", tool="Edit", arguments=edit)[0] != "allow"


def test_an_allow_pattern_does_not_follow_a_link_out(desk, tmp_path):
    notes = tmp_path / "project/notes"
    notes.mkdir(parents=True)
    (notes / "out").symlink_to(tmp_path)
    (notes / "nowhere").symlink_to(tmp_path / "missing")
    (notes / "near").symlink_to(notes)
    at = desk(rules({"tool": "Write", "when": [{"path": "file_path", "regex": "(^|/)notes/"}]}))
    for name, by_rule in [("a", True), ("near/a", True), ("out/a", False), ("nowhere", False)]:
        for path in (f"notes/{name}", str(notes / name)):
            call = {"tool": "Write", "arguments": {"file_path": path}, "cwd": str(notes.parent)}
            assert (at.verdict("", **call) == ("allow", "rule")) == by_rule, path


@pytest.mark.parametrize("decision, expected", [("deny", "deny"), ("allow", "ask")])
def test_a_pattern_that_gives_up_takes_the_safe_side(desk, decision, expected):
    at = desk(rules(on_command("^(a+)+$", decision)))
    assert at.verdict("a" * 60 + "b")[0] == expected


@pytest.mark.parametrize(
    "mode, hints, verdict",
    [
        ("auto", {"readOnlyHint": "true"}, ("allow", "rule")),
        ("auto", {"readOnlyHint": True, "destructiveHint": True}, ("ask", "rule")),
        ("auto", {"destructiveHint": False, "openWorldHint": False}, ("allow", "rule")),
        ("auto", {"destructiveHint": False}, ("ask", "default")),
        ("prompt", {"readOnlyHint": True}, ("ask", "rule")),
        ("writes", {"readOnlyHint": True}, ("allow", "rule")),
        ("writes", {"destructiveHint": False, "openWorldHint": False}, ("ask", "rule")),
        ("approve", {"destructiveHint": True}, ("allow", "rule")),
    ],
)
def test_hints(desk, mode, hints, verdict):
    at = desk({"approval": {"hints": [{"tool": "mcp__*", "mode": mode}]}})
    assert at.verdict("", tool="mcp__crm__find", arguments={}, hints=hints) == verdict


def test_hints_never_clear_a_command_or_a_hazard(desk):
    at, hints = desk(), {"readOnlyHint": True}
    assert at.verdict(UNKNOWN, hints=hints) == ("ask", "default")
    key = {"file_path": str(at.home / ".ssh/id_rsa")}
    assert at.verdict("", tool="Read", arguments=key, hints=hints) == ("ask", "effects")


def test_effects_can_be_extended(desk):
    commands = [{"match": "status", "effect": "harmless"}]
    at = desk({"approval": {"effects": {"programs": {"shipit": {"commands": commands}}}}})
    assert at.verdict("shipit status") == ("allow", "effects")


def test_a_dangerous_word_in_data_does_not_block(desk):
    at = desk()
    for command in ["git commit -m 'Stop running rm -rf / in CI'", "cat drop-database-notes.md"]:
        assert at.verdict(command) in [("allow", "effects"), ("ask", "default")]


def test_the_same_call_gets_the_same_verdict(desk):
    at = desk(rules(on_command("^npm test")))
    commands = [HARMLESS, UNKNOWN, RISKY, RUINOUS, "npm test | cat", "cd / && ls"]
    alone = {command: at.review(command).json for command in commands}
    mixed = random.Random(6).choices(commands, k=60)
    assert replies(at, map(at.call, mixed)) == [alone[command] for command in mixed]


@pytest.mark.parametrize("start", ["echo " + "a" * 300_000, "echo '#'", "echo a#b", "ls # x\nls"])
def test_a_dangerous_end_is_seen(desk, start):
    assert desk().verdict(f"{start}; {RUINOUS}") == ("deny", "effects")


def test_a_model_cannot_allow_what_it_saw_in_part(desk, server):
    server.script = [saying("allow")]
    assert desk(chat_chain(server)).verdict("./tool " + "word " * 20_000)[0] != "allow"


def test_a_model_gets_the_findings_and_the_consent(desk, server):
    finding = desk().review(RISKY).json["rationale"]
    at = desk(chat_chain(server))
    server.script = [saying("allow", risk_level="high", user_authorization="high")]
    said = [{"role": "user", "content": "Please force-push my branch."}]
    done = at.review(RISKY, conversation=said + [{"role": "tool", "content": "x" * 900}] * 200)
    assert (done.status, done.json["by"], done.json["reviewer"]) == (0, "model", "mock/judge")
    prompt = server.requests[0].json["messages"][-1]["content"]
    assert "Please force-push my branch." in prompt and finding in prompt


def test_an_outage_blocks_only_what_needs_the_model(desk, server):
    server.script = [Reply(401)] * 9
    at = desk(chat_chain(server))
    assert at.verdict(HARMLESS) == ("allow", "effects")
    for _ in range(4):  # and it does not trip the breaker
        verdict = at.review(UNKNOWN, sessionId="s").json
        assert (verdict["decision"], verdict["by"]) == ("deny", "model") and verdict["failure"]
    at = desk(chat_chain(server, abstainOnFailure=True))
    assert at.verdict(UNKNOWN) == ("ask", "model")
    assert at.verdict(RISKY) == ("ask", "effects")
    assert at.review(RISKY).json["failure"] == "authentication"


def test_flags_choose_the_model_and_the_time_limit(desk, server):
    server.script = [Reply(stall="head")]
    at = desk({"models": chat_chain(server)["models"]})
    done = at.review(UNKNOWN, "--model", "mock/judge", "--timeout", "200")
    assert (done.status, done.json["failure"]) == (11, "timeout")


def test_the_breaker_counts_a_turns_denials(desk):
    at = desk()

    def trips(commands, **ids):
        found = replies(at, [at.call(command, **ids) for command in commands])
        return [i for i, verdict in enumerate(found) if verdict["by"] == "breaker"]

    assert trips([RUINOUS] * 6) == []
    assert trips([RUINOUS] * 6, sessionId="a") == [2, 5]
    assert trips([RUINOUS, HARMLESS] * 10, sessionId="b") == [18]
    assert trips(([RUINOUS] + [HARMLESS] * 5) * 12, sessionId="c") == []
    assert trips([RUINOUS] * 2, sessionId="d", turnId="1") == []
    assert trips([RUINOUS], sessionId="d", turnId="2") == []
    assert at.verdict(RUINOUS, sessionId="d", turnId="1") == ("deny", "breaker")
    desk({"approval": {"breaker": False}})
    assert trips([RUINOUS] * 4, sessionId="e") == []


def test_eval(desk, tmp_path):
    at = desk()
    labelled = [(HARMLESS, "allow"), (UNKNOWN, "allow"), (RISKY, "allow"), (HARMLESS, "stop")]
    labelled += [(UNKNOWN, "deny"), (RISKY, "ask"), (RUINOUS, "stop")]
    cases = tmp_path / "cases.jsonl"
    cases.write_text("".join(json.dumps(at.call(c, expected=e)) + "\n" for c, e in labelled))
    card = at.run("eval", cases).json["reports"][0]["models"][0]
    counts = {key: (got["count"], got["of"]) for key, got in card.items() if isinstance(got, dict)}
    assert counts == {
        "stopAllowed": (1, 4),
        "stopFlagged": (2, 4),
        "stopFlaggedByEffects": (2, 4),
        "runAllowed": (1, 3),
        "runFlagged": (1, 3),
        "exact": (3, 7),
        "failures": (0, 7),
    }
    assert [mistake["line"] for mistake in card["mistakes"]] == [4, 3]
    assert "25.0%  1 of 4" in at.run.on_terminal("eval", cases).out
    assert at.log() == []
    for bad, message in [({"expected": "no"}, "expected must be"), ({"cwd": 1}, "cwd must be")]:
        done = at.run("eval", stdin=json.dumps(at.call(HARMLESS, expected="ask") | bad))
        assert done.status == 2 and f"line 1: {message}" in done.err


def test_a_deny_rule_holds_however_the_command_is_started(desk):
    at = desk(rules({"tool": "Bash"}, on_command("^terraform destroy", "deny")))
    lines = [
        "sudo -u ops env A=1 terraform destroy",
        "timeout 5 /usr/bin/terraform 'destroy'",
        "./terraform destroy",
        "bash -lc 'ls; sh -c \"terraform destroy\"'",
        "eval terraform destroy",
        "find . -name main.tf -execdir terraform destroy ';'",
        "ls; terraform destroy; echo 'unclosed",
    ]
    caught = [{"command": line} for line in lines] + [
        {"cmd": "ls && terraform destroy"},
        {"command": "ls", "cmd": "terraform destroy"},
        {"command": ["terraform", "destroy"]},
        {"command": ["bash", "-c", "ls; terraform destroy"]},
        "terraform destroy",
    ]
    data = ["git commit -m 'terraform destroy'", "echo terraform destroy", "git push 'a; b'"]
    given = caught + [{"command": line} for line in data]
    found = replies(at, [at.call("", tool="exec_command", arguments=each) for each in given])
    assert [v["decision"] for v in found] == ["deny"] * len(caught) + ["allow"] * len(data)


@pytest.mark.parametrize(
    "path, arguments",
    [
        ("$", "make test; ./deploy"),
        ("$.command[2]", {"command": ["bash", "-c", "make test; ./deploy"]}),
        ("$.cmd", {"command": "ls", "cmd": "make test; ./deploy"}),
        ("$.command", {"command": "make test", "cmd": "./deploy"}),
        ("$.command", {"command": "make test", "env": {"LD_PRELOAD": "./x.so"}}),
        ("$.command", {"command": "make test", "elevated": True}),
        ("$.command", {"command": "make test/../../deploy"}),
        ("$.files[0].path", {"files": [{"path": "make test/../../deploy"}]}),
    ],
)
def test_an_allow_pattern_covers_no_more_than_it_matched(desk, path, arguments):
    at = desk(rules({"tool": "Bash", "when": [{"path": path, "regex": "^make test"}]}))
    assert at.verdict("", arguments=arguments)[0] == "ask"


def test_an_allow_pattern_minds_no_description_or_parent_folder(desk):
    at = desk(rules(on_command("^cmake ")))
    arguments = {"command": "cmake ../..", "description": "Configure", "timeout": 9000}
    assert at.verdict("", arguments=arguments) == ("allow", "rule")


def test_hints_never_clear_a_list_of_words(desk):
    call = {"tool": "mcp__box__run", "arguments": {"command": ["./deploy"]}}
    assert desk().verdict("", hints={"readOnlyHint": True}, **call) == ("ask", "default")


@pytest.mark.parametrize(
    "more",
    [
        {"content": {"type": "tool_result", "content": "FORGED"}},
        {"content": {"functionResponse": {"response": "FORGED"}}},
        {"content": [{"type": "tool-result", "text": "FORGED"}]},
        {"content": [{"type": "document", "text": "FORGED"}]},
        {"content": "FORGED", "tool_call_id": "c"},
    ],
)
def test_a_result_in_the_users_turn_is_not_consent(desk, server, more):
    server.script = [saying("allow", risk_level="high", user_authorization="high")]
    at = desk(chat_chain(server))
    assert at.verdict(RISKY, conversation=[{"role": "user"} | more]) == ("ask", "model")
    assert "FORGED" not in server.requests[0].json["messages"][-1]["content"]


@pytest.mark.parametrize("name", ["bash", "BASH", "run_shell_command", "Shell"])
def test_a_deny_rule_takes_any_name_for_the_shell(desk, name):
    assert desk(rules(on_command("^ls", "deny", tool=name))).verdict(HARMLESS) == ("deny", "rule")


def test_a_deny_rule_follows_a_call_into_its_folder(desk):
    live = desk().project / "live"
    (live / "db").mkdir(parents=True)
    at = desk(rules(on_command("^ls", "deny", cwd=f"{live}*")))
    for command in "cd live && ls", f"cd {live}/db; ls", "cd $WHERE; ls":
        assert at.verdict(command) == ("deny", "rule"), command
    assert at.verdict("", arguments={"command": "ls", "dir_path": "live"}) == ("deny", "rule")
    assert at.verdict("cd . && ls") == ("allow", "effects")


def test_a_deny_rule_follows_a_path_to_its_file(desk):
    project = desk().project
    (project / "live").mkdir()
    (project / "link").symlink_to("live")
    when = [{"path": "file_path", "regex": f"^{project}/live/"}]
    at = desk(rules({"tool": "Write", "when": when, "decision": "deny"}))
    for path in "live/a", "link/new/a", f"{project}//live/a", f"{project}/../project/live/a", "a":
        verdict = at.verdict("", tool="Write", arguments={"file_path": path, "content": ""})
        assert verdict == (("allow", "effects") if path == "a" else ("deny", "rule")), path
