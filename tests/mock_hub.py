"""A Hugging Face hub on loopback.

with MockHub() as hub:
    pin = hub.add("owner/model", "model.safetensors", b"...")
    hub.script = [Reply(code=503), Reply(drop_after=100)]  # the next two GETs misbehave
    subprocess.run([...], env={"HF_ENDPOINT": hub.url, "HF_HOME": folder})
"""

import hashlib
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REVISION = "0123456789abcdef0123456789abcdef01234567"


@dataclass
class Pin:
    repository: str
    name: str
    content: bytes = field(repr=False)
    revision: str = REVISION
    large: bool = True

    @property
    def sha256(self):
        return hashlib.sha256(self.content).hexdigest()

    @property
    def etag(self):
        if self.large:
            return self.sha256
        return hashlib.sha1(b"blob %d\0" % len(self.content) + self.content).hexdigest()

    @property
    def route(self):
        return f"/{self.repository}/resolve/{self.revision}/{self.name}"


@dataclass
class Reply:
    """How one GET departs from a sound answer."""

    code: int | None = None  # answer with this status and no file
    redirect: str | None = None
    content: bytes | None = field(default=None, repr=False)
    etag: str | None = None
    ignore_range: bool = False
    drop_after: int | None = None  # bytes of the body
    hold_after: int | None = None  # bytes of the body; the rest waits for `release`
    endless: bool = False


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.answer(Reply())

    def do_GET(self):
        if self.path.startswith("/api/"):  # huggingface_hub's own look-ups are not downloads
            return self.begin(404, {})
        self.server.requests.append(self.headers)
        with suppress(OSError):  # clients hang up on purpose
            self.answer(self.server.script.pop(0) if self.server.script else Reply())

    def begin(self, code, headers):
        self.send_response(code)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def answer(self, reply):
        pin = self.server.files.get(self.path.partition("?")[0])
        if reply.code or not pin:
            self.begin(reply.code or 404, {})
            return self.send(b"Something went wrong.")
        content = pin.content if reply.content is None else reply.content
        etag = f'"{reply.etag or pin.etag}"'
        headers = {"X-Repo-Commit": pin.revision}
        if reply.redirect:
            return self.begin(302, headers | {"X-Linked-Etag": etag, "Location": reply.redirect})
        if reply.endless:
            self.begin(200, headers)
            while True:
                self.send(bytes(65536))

        code, wanted = 200, self.headers["Range"]
        if wanted and not reply.ignore_range:
            first = int(wanted.removeprefix("bytes=").partition("-")[0])
            if first >= len(content):
                return self.begin(416, {})
            headers["Content-Range"] = f"bytes {first}-{len(content) - 1}/{len(content)}"
            code, content = 206, content[first:]
        self.begin(code, headers | {"ETag": etag, "Content-Length": len(content)})
        if reply.hold_after is not None:
            self.send(content[: reply.hold_after])
            self.server.release.wait()
            content = content[reply.hold_after :]
        self.send(content[: reply.drop_after])

    def send(self, body):
        if self.command == "GET":
            self.wfile.write(body)


class MockHub(ThreadingHTTPServer):
    """`requests` has the headers of each download. `certificate` is a PEM file with its key."""

    def __init__(self, address=("127.0.0.1", 0), certificate=None):
        super().__init__(address, Handler)
        self.files, self.script, self.requests = {}, [], []
        self.release = threading.Event()
        self.url = f"{'https' if certificate else 'http'}://{address[0]}:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)

    def add(self, repository, name, content, **details):
        pin = Pin(repository, name, content, **details)
        self.files[pin.route] = pin
        return pin

    def seen(self, header):
        return [request[header] for request in self.requests]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release.set()
        self.shutdown()
        self.server_close()
