import json
import os
import re
import signal
from pathlib import Path

import pytest
from program import MODEL, PATIENCE, TRIAGE, request

MIB = 1024 * 1024


def replies(done):
    assert done.status == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


def exchange(process, line):
    process.stdin.write(line.encode() + b"\n")
    process.stdin.flush()
    return json.loads(process.stdout.readline())


def test_answers_a_file_or_standard_input(sayso):
    done = sayso("decide", TRIAGE)
    assert done.answers["route"]["choice"] == "technical"
    assert done.answers["urgency"]["score"] > 2
    assert done.answers["escalate"]["probabilityTrue"] > 0.5
    assert done.json["result"]["usage"]["inputTokens"] > 0
    assert (done.json["result"]["model"], done.err) == ("auto", "")
    windows = b"\xef\xbb\xbf" + TRIAGE.read_bytes().replace(b"\n", b"\r\n")
    assert sayso("decide", stdin=windows).answers == done.answers


def test_flags_reach_the_runtime(sayso):
    flags = [f"--model=onnx/{MODEL}", "--rubric-version", "v3", "--threads", "1"]
    done = sayso("decide", "-", *flags, "--timeout", "99999.5", stdin=request())
    assert done.answers["q"]["choice"] == "billing"
    assert done.json["provenance"].items() >= {"providerId": "onnx", "rubricVersion": "v3"}.items()
    exact = sayso("decide", "--precision", "exact", stdin=request())
    assert exact.answers["q"]["choice"] == "billing"
    assert exact.answers != done.answers


@pytest.mark.parametrize(
    "flags, state, reason",
    [
        (["--model", "nobody/model"], "", "not-configured"),
        (["--timeout", "0.001"], "", "deadline"),
        ([], "word " * 33000, "unsupported-input"),
        ([], [0] * 20000, "unsupported-input"),
    ],
    ids=["provider", "deadline", "tokens", "values"],
)
def test_unavailable_has_a_reason_and_guidance(sayso, flags, state, reason):
    done = sayso("decide", *flags, stdin=request(state))
    assert done.status == 3
    assert done.json == {
        "status": "unavailable",
        "reason": reason,
        "guidance": done.json["guidance"],
    }
    assert done.json["guidance"].endswith(".") and done.json["guidance"] in done.err


def test_a_contract_error_is_status_2(sayso):
    done = sayso("decide", stdin=request(labels=["only"], name="route"))
    assert (done.status, done.out) == (2, "")
    assert "questions.route.criteria needs at least 2 labels" in done.err
    assert "UTF-16" in sayso("decide", stdin=request().encode("utf-16")).err


def test_a_terminal_gets_bars(sayso):
    done = sayso.on_terminal("decide", TRIAGE)
    assert done.status == 0
    assert "Which team should take this ticket?\nroute: technical\n" in done.out
    assert re.search(r"urgency: 2\.\d\d on a scale of 0 to 3\n", done.out)
    assert "escalate: yes\n" in done.out
    assert "3: A whole team cannot work\n" in done.out
    rows = re.findall(r"^  ([█░]{20}) +([\d.]+)%  ", done.out, re.MULTILINE)
    assert len(rows) == 9
    assert all(abs(bar.count("█") - float(percent) / 5) < 0.52 for bar, percent in rows)
    assert sayso.on_terminal("decide", TRIAGE, "--json").answers["route"]["choice"] == "technical"


def test_users_text_stays_text_on_a_terminal(sayso, tmp_path):
    odd = "é\x1b[2J\x9b\x7f\r\u202e"
    escaped = r"é\u001b[2J\u009b\u007f\u000d\u202e"
    good, bad = tmp_path / "good.json", tmp_path / "bad.json"
    question = {"type": "choice", "instructions": odd, "criteria": {odd: [odd], "b": odd + "\0"}}
    good.write_text(json.dumps({"state": "", "questions": {odd: question}}))
    bad.write_text(request(labels=["a"], name=odd))
    for words in [[good], [bad], [tmp_path / odd], [good, "--model", odd + "/x"]]:
        shown = sayso.on_terminal("decide", *words).out
        assert escaped in shown
        assert shown.replace("\n", "").isprintable()
    as_json = sayso.on_terminal("decide", good, "--json")
    assert as_json.out.strip().isprintable() and list(as_json.answers) == [odd]


def test_lines_are_answered_in_order_whatever_their_ends(sayso):
    lines = f"\ufeff{request(name='a')}\r\n\r\n \t\nnonsense\n{request([0] * 20000)}\n"
    first, bad, large, last = replies(sayso("decide", "--lines", stdin=lines + request(name="z")))
    assert first["result"]["answers"]["a"] == last["result"]["answers"]["z"]
    assert bad.keys() == {"status", "message"} and bad["status"] == "error"
    assert large["reason"] == "unsupported-input"
    assert replies(sayso("decide", "--lines", stdin="\n")) == []


def test_each_reply_is_flushed_and_ctrl_c_ends_the_wait(sayso):
    with sayso.start("decide", "--lines") as process:
        assert exchange(process, request())["status"] == "ok"
        assert exchange(process, "{")["status"] == "error"
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT


def test_ctrl_c_ends_a_computation_without_an_answer(sayso):
    heavy = request("word " * 450, labels=map(str, range(64)))
    with sayso.start("decide", "--lines") as process:
        assert exchange(process, f"{request()}\n{heavy}")["status"] == "ok"
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
        assert process.stdout.read() == b""


@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="needs /proc")
def test_refusals_take_little_memory(sayso):
    def peak(process):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])

    zeros = '{"state":[' + "0," * (8 * MIB - 10) + "0]}"
    with sayso.start("decide", "--lines") as process:
        exchange(process, "{")
        idle = peak(process)
        for line in [zeros, request("a" * 15 * MIB), "[" * MIB, " " * 80 * MIB + "{}"]:
            assert exchange(process, line)["reason"] == "unsupported-input"
        assert exchange(process, "{}")["status"] == "error"
        assert (peak(process) - idle) * 1024 < 40 * MIB
        process.stdin.close()


def test_a_closed_pipe_ends_the_run_quietly(sayso):
    with sayso.start("decide", "--lines") as process:
        process.stdout.close()
        process.stdin.write(b"{}\n")
        process.stdin.flush()
        assert (process.wait(PATIENCE), process.stderr.read()) == (1, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("words", [["decide"], ["decide", "--lines"], ["models"], ["--help"]])
def test_a_full_disk_is_an_error(sayso, words):
    with open("/dev/full", "wb") as full:
        done = sayso(*words, stdin=request(), stdout=full)
    assert done.status == 1
    assert done.err.count("No space left on device") == 1
