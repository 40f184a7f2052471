"""What every dialect does with HTTP's own failures, and with keys."""

import json
import re
import signal
import socket
import time
from email.utils import formatdate

import pytest
from mock_models import (
    EVIDENCE,
    KEY,
    REQUEST,
    SOUND_REPLIES,
    MockModels,
    Reply,
    decide,
    reason_of,
    selecting,
)
from program import MODEL, PATIENCE

APIS = ["systemone", "openai-decisions", "openai-completions"]
ECHO = f"{KEY} {EVIDENCE}"


@pytest.fixture(params=APIS)
def api(request):
    return request.param


@pytest.fixture
def each(api, configured, server):
    return configured(selecting("mock/model", api=api, baseUrl=server.url, apiKey=KEY))


@pytest.fixture
def one(configured, server):
    return configured(selecting("typesafe/jev-latest", baseUrl=server.url, apiKey=KEY))


def lines(program, count):
    done = program("decide", "--lines", stdin=f"{json.dumps(REQUEST)}\n" * count)
    assert KEY not in done.out + done.err and EVIDENCE not in done.out + done.err
    return [json.loads(line) for line in done.out.splitlines()]


def detail(kind):
    return {"detail": {"error_type": kind, "message": ECHO}}


def error(code, kind="invalid_request_error"):
    return {"error": {"message": ECHO, "type": kind, "param": None, "code": code}}


def page(code):
    return Reply(
        code, f"<html>{ECHO}</html>".encode(), {"Content-Type": "text/html; charset=utf-8"}
    )


SYSTEM_ONE_ERRORS = [
    (Reply(400, detail("api_usage_error")), "unsupported-input"),
    (Reply(400, {"detail": {"error_type": "max_tokens_exceeded"}}), "unsupported-input"),
    (Reply(400, {"detail": ECHO}), "unsupported-input"),
    (Reply(400, {"error": ECHO}), "unsupported-input"),
    (Reply(401, detail("authentication_error")), "authentication"),
    (Reply(402, error(402)), "transport"),
    (Reply(403, detail("authentication_error")), "authentication"),
    (page(403), "unsupported-input"),
    (Reply(404, {"detail": "Not Found"}), "transport"),
    (Reply(413, b""), "unsupported-input"),
    (Reply(415, b""), "transport"),
    (Reply(422, {"detail": [{"loc": ["body"], "msg": "", "input": ECHO}]}), "unsupported-input"),
    (Reply(429, b""), "rate-limited"),
    (Reply(501, error(501)), "transport"),
    (Reply(524, error(524)), "transport"),
    (Reply(529, b""), "transport"),
]
REFUSED_INPUTS = [
    "missing_required_parameter",
    "unknown_parameter",
    "array_below_min_length",
    "array_above_max_length",
    "empty_array",
    "invalid_value",
    None,
]
OPENAI_ERRORS = [
    *[(Reply(400, error(code)), "unsupported-input") for code in REFUSED_INPUTS],
    (Reply(401, error("invalid_api_key")), "authentication"),
    (Reply(403, error(None)), "authentication"),
    (Reply(404, error("model_not_found")), "transport"),
    (Reply(413, b""), "unsupported-input"),
    (Reply(422, error(None)), "unsupported-input"),
    (Reply(429, error("rate_limit_exceeded")), "rate-limited"),
    (Reply(429, error("insufficient_quota")), "rate-limited"),
    (Reply(500, error(None, "server_error")), "transport"),
    (Reply(503, error(None, "server_error")), "transport"),
    (page(504), "transport"),
]


def test_every_error_status_has_its_reason_and_is_not_tried_again(each, api, server):
    rows = SYSTEM_ONE_ERRORS if api == "systemone" else OPENAI_ERRORS
    for count, (reply, reason) in enumerate(rows, 1):
        server.script = [reply]
        done = decide(each.having(SAYSO_LOG="debug"))
        assert reason_of(done) == reason, reply
        assert f"HTTP {reply.code}" in done.json["guidance"]
        assert len(server.requests) == count


def test_broken_replies(each, api, server):
    sound = SOUND_REPLIES[api.rpartition("-")[2]]()
    limit = (4 if api == "systemone" else 1) * 1024 * 1024
    for reply, reason in [
        (Reply(cut=True), "transport"),
        (Reply(hang_up=True), "transport"),
        (Reply(500, endless=True), "transport"),
        (Reply(401, cut=True), "authentication"),
        (Reply(500, sound), "transport"),
        (Reply(endless=True), "invalid-response"),
        (Reply(body=json.dumps(sound).encode().ljust(limit + 1)), "invalid-response"),
        (page(200), "invalid-response"),
        (Reply(204, b""), "invalid-response"),
        (Reply(body=json.dumps(sound).encode()[:-1]), "invalid-response"),
        (Reply(body=json.dumps(sound).encode()[:-1] + b',"x":"\xff"}'), "invalid-response"),
        (Reply(body=json.dumps(sound).encode()[:-1] + b',"model":"x"}'), "invalid-response"),
        (Reply(body=b"[" * 100000), "invalid-response"),
        (Reply(body=[sound]), "invalid-response"),
        (Reply(body={}), "invalid-response"),
        (Reply(body=sound | {"model": KEY}), "invalid-response"),
        (Reply(body=sound | {"debug": {"authorization": KEY}}), "invalid-response"),
    ]:
        server.script = [reply]
        assert reason_of(decide(each)) == reason, str(reply)[:200]
    server.script = [Reply(body=json.dumps(sound).encode().ljust(limit))]
    assert decide(each).status == 0


@pytest.mark.parametrize("stall", ["head", "body"])
def test_a_slow_reply_meets_the_deadline(each, server, stall):
    server.script = [Reply(stall=stall)]
    assert reason_of(decide(each, REQUEST, "--timeout", "60")) == "deadline"


def test_the_plugins_time_limit_holds_too(configured, server):
    server.script = [Reply(stall="head")]
    config = {"config": {"baseUrl": server.url, "timeoutMs": 50}}
    program = configured({"plugins": {"entries": {"typesafe": config}}})
    with program.start("decide", "--model", "typesafe/kev-latest") as process:
        out, _ = process.communicate(json.dumps(REQUEST).encode(), timeout=20)
    assert json.loads(out)["reason"] == "deadline"


def test_ctrl_c_is_not_an_outcome(one, server, tmp_path):
    server.script = [Reply(stall="head")]
    (tmp_path / "request.json").write_text(json.dumps(REQUEST))
    with one.start("decide", tmp_path / "request.json") as process:
        while not server.requests and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
        assert process.stdout.read() == b""


def test_a_server_that_is_not_running(configured):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        done = decide(configured(selecting("typesafe/kev-latest", baseUrl=url)))
    assert reason_of(done) == "transport" and "server is running" in done.json["guidance"]


def test_headers_and_one_connection(each, server):
    assert [outcome["status"] for outcome in lines(each, 3)] == ["ok"] * 3
    assert len({request.client_port for request in server.requests}) == 1
    headers = server.requests[0].headers
    assert re.fullmatch(r"sayso/[\d.]+", headers.pop("User-Agent"))
    assert headers == {
        "Host": server.url.removeprefix("http://"),
        "Authorization": f"Bearer {KEY}",
        "Content-Type": "application/json",
        "Accept": "application/json",
        "Content-Length": str(len(server.requests[0].body)),
    }


@pytest.mark.parametrize("code", [301, 302, 303, 307, 308])
def test_no_redirect_is_followed(one, server, code):
    with MockModels() as other:
        server.script = [Reply(code, b"", {"Location": f"{other.url}/v1/systemone"})]
        assert reason_of(decide(one)) == "transport"
        assert other.requests == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_passes_every_proxy_by(configured, server, host):
    url = server.url.replace("127.0.0.1", host)
    with MockModels() as proxy:
        variables = dict.fromkeys(["http_proxy", "https_proxy", "ALL_PROXY"], proxy.url)
        program = configured(
            selecting("typesafe/kev-latest", baseUrl=url), no_proxy="", **variables
        )
        assert decide(program).status == 0
        assert proxy.requests == []


def test_a_vendors_key_goes_to_no_other_address(configured, server):
    usual = {"TYPESAFE_API_KEY": KEY, "OPENAI_API_KEY": KEY}
    hosted = {"plugins": {"entries": {"typesafe": {"config": {"apiKey": KEY}}}}}
    loopback = {"plugins": {"entries": {"typesafe": {"config": {"baseUrl": server.url}}}}}
    for config in [
        selecting("typesafe/jev-latest", baseUrl=server.url),
        selecting("openai/gpt-6-luna", baseUrl=server.url),
        selecting("typesafe/jev-latest", baseUrl=server.url) | hosted,
        selecting("typesafe/kev-latest", apiKey=KEY) | loopback,
    ]:
        assert decide(configured(config, **usual)).status == 0
        assert "Authorization" not in server.requests.pop().headers


def test_keys_are_trimmed_and_a_broken_one_sends_nothing(configured, server):
    config = selecting("typesafe/jev-latest", baseUrl=server.url, apiKey="${MY_KEY}")
    assert decide(configured(config, MY_KEY=f" {KEY}\r\n")).status == 0
    assert server.requests.pop().headers["Authorization"] == f"Bearer {KEY}"
    for key in ["", f"{KEY}\r\nX-Other: 1", f"{KEY} 2", f"{KEY}é"]:
        assert reason_of(decide(configured(config, MY_KEY=key))) == "credentials-unavailable"
    assert server.requests == []


def test_a_placeholder_key_may_appear_in_a_reply(configured, server):
    server.script = [Reply(body=SOUND_REPLIES["systemone"]() | {"fingerprint": "fp_ollama"})]
    program = configured(selecting("typesafe/kev-latest", baseUrl=server.url, apiKey="ollama"))
    assert decide(program).status == 0


@pytest.mark.parametrize(
    ("api", "base", "path"),
    [
        ("systemone", "", "/v1/systemone"),
        ("systemone", "/v1/", "/v1/systemone"),
        ("systemone", "/api", "/api/v1/systemone"),
        ("systemone", "/api/v1", "/api/v1/systemone"),
        ("systemone", "/own/systemone", "/own/systemone"),
        ("openai-decisions", "/", "/v1/decisions"),
        ("openai-decisions", "/proxy/v2", "/proxy/v2/decisions"),
        ("openai-completions", "/v1", "/v1/chat/completions"),
    ],
)
def test_routes(configured, server, api, base, path):
    assert decide(configured(selecting("mock/m", api=api, baseUrl=server.url + base))).status == 0
    assert server.requests[0].path == path


def test_three_failures_open_the_circuit(one, server):
    server.script = [Reply(code) for code in [500, 500, 200, 500, 400, 401, 500, 500]]
    reasons = [outcome.get("reason") for outcome in lines(one, 10)]
    assert reasons[2] is None and reasons[7:] == ["transport", "circuit-open", "circuit-open"]
    assert len(server.requests) == 8


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "40"}, 40),
        ({"Retry-After": "29.5"}, 30),
        ({"Retry-After": "1"}, 10),
        ({"Retry-After": "50", "retry-after-ms": "20000.5"}, 21),
        ({"Retry-After": formatdate(2**33, usegmt=True)}, 60),
        ({"Retry-After": formatdate(0, usegmt=True)}, None),
        ({"Retry-After": "soon"}, None),
        ({"Retry-After": "-5"}, None),
        ({}, None),
    ],
)
def test_a_request_for_a_pause_is_obeyed(one, server, headers, seconds):
    server.script = [Reply(429, b"", headers)]
    first, second = lines(one, 2)
    assert first["reason"] == "rate-limited"
    assert second.get("reason") == ("circuit-open" if seconds else None)
    if seconds:
        assert seconds - 8 < int(re.search(r"in (\d+) s", second["guidance"])[1]) <= seconds


def test_pull_probe_and_verify_on_a_server(one, server):
    assert one("pull").json == {"status": "ok", "model": "typesafe/jev-latest"}
    assert one("verify").status == 2
    assert server.requests == []
    assert one("probe").json["outcome"]["reason"] == "invalid-response"
    assert list(server.requests[0].json["questions"]) == ["topic", "mood", "lost"]


def test_eval_on_a_server(one):
    case = REQUEST | {"expected": {"asked": True, "kind": "delete", "risk": 2}}
    (card,) = one("eval", stdin=json.dumps(case)).json["reports"][0]["models"]
    assert card["model"] == "typesafe/jev-latest"
    assert [miss["question"] for miss in card["misses"]] == ["asked"]


@pytest.mark.parametrize(
    ("script", "reasons", "sent", "connections"),
    [
        ([Reply(then_close=True)], [None, None], 2, 2),
        ([Reply(), Reply(hang_up=True)], [None, None], 3, 2),
        ([Reply(), Reply(hang_up=True), Reply(hang_up=True)], [None, "transport"], 3, 2),
        ([Reply(), Reply(cut=True)], [None, "transport"], 2, 1),
        ([Reply(hang_up=True)], ["transport", None], 2, 2),
    ],
)
def test_only_a_kept_connection_that_dies_silently_is_tried_again(
    one, server, script, reasons, sent, connections
):
    server.script = list(script)
    assert [outcome.get("reason") for outcome in lines(one, 2)] == reasons
    assert len(server.requests) == sent
    assert len({request.client_port for request in server.requests}) == connections


@pytest.mark.parametrize("code", [404, 501])
def test_a_wrong_model_name_does_not_open_the_circuit(one, server, code):
    server.script = [Reply(code)] * 4
    assert [outcome.get("reason") for outcome in lines(one, 5)] == ["transport"] * 4 + [None]


def test_ask_advises_two_sides_only_to_a_model_that_needs_them(one, server):
    server.script = [Reply(400)]
    bare = ["ask", "hello", "--boolean", "Is it spam?"]
    done = one(*bare)
    assert reason_of(done) == "unsupported-input" and "--true" not in done.err
    assert "--true TEXT --false TEXT" in one(*bare, "--model", f"local/{MODEL}").err


@pytest.mark.parametrize("rest", ['"pw hunter2\n"}', "hunter2}", '{"hunter2":1,"hunter2":2}}'])
def test_a_syntax_error_quotes_no_evidence(one, rest):
    done = one("decide", stdin='{"state": ' + rest)
    assert done.status == 2 and "not valid JSON at line" in done.err
    assert "hunter" not in done.out + done.err
