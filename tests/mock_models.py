"""A model server on loopback, in all three dialects. It was written from their specifications.

with MockModels() as server:
    server.script = [Reply(429, headers={"Retry-After": 20}), Reply(body={...})]
    ...  # once the script has run out, it answers soundly
    assert server.requests[0].json == {...}
"""

import json
import math
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

KEY = "sk-secret-0123456789"
EVIDENCE = "private evidence"
REQUEST = {
    "state": {"note": EVIDENCE, "size": 2},
    "questions": {
        "asked": {"type": "boolean", "instructions": "Asked?", "criteria": {"true": "Wanted"}},
        "kind": {
            "type": "choice",
            "instructions": {"task": "Kind?"},
            "criteria": {"delete": "Removes data", "write": None, "read": ["Looks"]},
            "unknown": 1,
        },
        "risk": {"type": "score", "criteria": ["Harmless", {"what": "Recoverable"}, None]},
    },
    "unknown": 1,
}

# As from the hosted services: rounded, with a sum of 0.99 and a choice that is not the top one.
ANSWERS = {
    "asked": {"type": "boolean", "probabilityTrue": 0.31},
    "kind": {
        "type": "choice",
        "choice": "delete",
        "probabilities": {"delete": 0.49, "write": 0.5, "read": 0},
        "confidence": 0.25,
    },
    "risk": {
        "type": "score",
        "score": 1.77,
        "probabilities": [0.04, 0.16, 0.8],
        "confidence": 0.64,
    },
}


def system_one_reply():
    return {
        "model": "jev-1.14.0",
        "answers": {
            "risk": ANSWERS["risk"]
            | {
                "legend": {"0": "Harmless", "1": '{"what":"Recoverable"}', "2": ""},
                "probabilities": {"2": 0.8, "0": 0.04, "1": 0.16},
            },
            "kind": json.loads(json.dumps(ANSWERS["kind"])),
            "asked": {"type": "noul", "noul": 0.31},
        },
        "usage": {"input_tokens": 371, "output_tokens": 79},
    }


def decisions_reply():
    labels = reversed(ANSWERS["kind"]["probabilities"].items())
    choices = [{"value": label, "probability": share} for label, share in labels]
    levels = [
        {"value": level, "label": str(level), "probability": share}
        for level, share in enumerate(ANSWERS["risk"]["probabilities"])
    ]
    return {
        "model": "gpt-6-luna",
        "answers": [
            {"type": "predicate", "name": "asked", "probability": 0.31},
            ANSWERS["kind"] | {"name": "kind", "probabilities": choices},
            ANSWERS["risk"] | {"name": "risk", "probabilities": levels},
        ],
        "usage": {"input_tokens": 702, "output_tokens": 0, "total_tokens": 702},
    }


def chat_reply(shares=None):
    shares = shares or {"A": 0.54, "B": 0.18, "C": 0.18}
    listed = [{"token": token, "logprob": math.log(share)} for token, share in shares.items()]
    first = listed[0] | {"top_logprobs": listed}
    choice = {"message": {"content": first["token"]}, "logprobs": {"content": [first]}}
    usage = {"prompt_tokens": 50, "completion_tokens": 1}
    return {"model": "chat-2", "choices": [choice], "usage": usage}


SOUND_REPLIES = {
    "systemone": system_one_reply,
    "decisions": decisions_reply,
    "completions": chat_reply,
}


def changed(value, path, new):
    """`value`, with `new` at a path such as "answers.0.type". Ellipsis removes what is there."""
    *steps, last = path.split(".")
    at = value
    for step in steps:
        at = at[int(step) if isinstance(at, list) else step]
    last = int(last) if isinstance(at, list) else last
    if new is ...:
        del at[last]
    else:
        at[last] = new
    return value


@dataclass
class Reply:
    code: int = 200
    body: Any = None  # bytes or a value; by default, a sound answer
    headers: dict = field(default_factory=dict)
    cut: bool = False  # hang up half-way through the body
    stall: str | None = None  # go quiet before the "head", or half-way through the "body"
    endless: bool = False
    hang_up: bool = False
    then_close: bool = False  # close the connection after the reply, without saying so


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes
    client_port: int

    @property
    def json(self):
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(
            Request(self.path, dict(self.headers), body, self.client_address[1])
        )
        self.close_connection = True
        with suppress(OSError):  # clients hang up on purpose
            self.answer(self.server.script.pop(0) if self.server.script else Reply(), body)

    do_GET = do_CONNECT = do_POST  # so that a redirected or proxied request is seen too

    def answer(self, reply, asked):
        if reply.stall == "head":
            self.server.release.wait()
        if reply.hang_up:
            return
        sound = SOUND_REPLIES.get(self.path.rpartition("/")[2], dict)
        body = sound() if reply.body is None else reply.body
        if reply.body is None and b"Answer with the digit" in asked:
            body = chat_reply({"2": 0.4, "0": 0.2, "1": 0.2})
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        length = {} if reply.endless else {"Content-Length": len(body)}
        self.send_response(reply.code)
        for name, value in ({"Content-Type": "application/json"} | length | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        while reply.endless:
            self.wfile.write(b" " * 65536)
        self.wfile.write(body[: len(body) // 2])
        if reply.stall == "body":
            self.server.release.wait()
        if not reply.cut:
            self.wfile.write(body[len(body) // 2 :])
            self.close_connection = reply.then_close


class MockModels(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests = [], []
        self.release = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.002,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # a client reset a connection that was kept open


def selecting(model, **provider):
    """A configuration with one provider, whose model is the default."""
    return {
        "agents": {"defaults": {"decisionModel": model}},
        "models": {"providers": {model.partition("/")[0]: provider}},
    }


def decide(program, request=REQUEST, *flags):
    return program("decide", *flags, stdin=json.dumps(request))


def reason_of(done):
    """Also checks that an unavailable outcome gives guidance, and nothing private."""
    assert done.status == 3, (done.out, done.err)
    assert list(done.json) == ["status", "reason", "guidance"] and done.json["guidance"]
    assert KEY not in done.out + done.err and EVIDENCE not in done.out + done.err
    return done.json["reason"]
