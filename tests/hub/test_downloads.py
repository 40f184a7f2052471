import ctypes
import fcntl
import os
import random
import resource
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest
from mock_hub import MockHub, Reply

UNAVAILABLE, CANCELLED = 3, 4
CONTENT = random.Random(1).randbytes(300_000)
OTHER = random.Random(2).randbytes(len(CONTENT))
TOKEN = "hf_secret"
PATIENCE = 20  # seconds; only ends a test that has hung


class Client:
    """Runs tool_hub against one hub and one cache."""

    def __init__(self, build, hub, folder):
        self.tool = build / "tests/tool_hub"
        self.cache = folder / "hf/hub"
        self.repository = self.cache / "models--owner--model"
        self.env = {"HOME": folder, "HF_HOME": folder / "hf", "HF_ENDPOINT": hub.url}

    def start(self, command, pin, *extra, setup=None, size=None, **env):
        facts = [pin.repository, pin.revision, pin.name, str(size or len(pin.content)), pin.sha256]
        return subprocess.Popen(
            [self.tool, command, *facts, *extra],
            env={name: value for name, value in (self.env | env).items() if value is not None},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=setup,
        )

    def run(self, *arguments, **options):
        return finish(self.start(*arguments, **options))

    def path(self, pin):
        return self.repository / "snapshots" / pin.revision / pin.name

    def blob(self, pin):
        return self.repository / "blobs" / pin.etag

    def draft(self, pin):
        return self.repository / "blobs" / f"{pin.sha256}.incomplete"

    def lock(self, pin):
        return self.cache / ".locks" / self.repository.name / f"{pin.etag}.lock"

    def fetches(self, pin, **options):
        result = self.run("fetch", pin, **options)
        assert result.returncode == 0, result.stderr
        assert self.path(pin).read_bytes() == pin.content
        assert not self.draft(pin).exists()
        return result

    def fails(self, pin, *extra, **options):
        result = self.run("fetch", pin, *extra, **options)
        assert result.returncode == UNAVAILABLE, result.stderr
        assert not self.path(pin).exists() and not self.blob(pin).exists()
        assert "secret" not in result.stderr
        return result.stderr

    def huggingface(self, code):
        return subprocess.run(
            [sys.executable, "-c", f"from huggingface_hub import *\n{code}"],
            env=self.env | {"HF_HUB_DISABLE_TELEMETRY": "1"},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout.splitlines()


def finish(process):
    try:
        output = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def await_progress(process, done):
    assert any(int(line.split()[0]) >= done for line in process.stdout)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@contextmanager
def holding(lock):
    put(lock, b"")
    with lock.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@pytest.fixture
def new_hub():
    with ExitStack() as stack:

        def start(*arguments, **options):
            hub = stack.enter_context(MockHub(*arguments, **options))
            hub.add("owner/model", "model.safetensors", CONTENT)
            return hub

        yield start


@pytest.fixture
def hub(new_hub):
    return new_hub()


@pytest.fixture
def pin(hub):
    return next(iter(hub.files.values()))


@pytest.fixture
def small(hub):
    return hub.add("owner/model", "onnx/deep/config.json", b'{"layers": 2}', large=False)


@pytest.fixture
def client(build, hub, tmp_path):
    return Client(build, hub, tmp_path)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "loopback.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *names, "-keyout", path, "-out", path], check=True)
    return path


# The cache


def test_a_file_is_fetched_once(client, hub, pin):
    assert client.run("has", pin).returncode == 1
    assert "is missing" in client.run("verify", pin).stderr
    client.fetches(pin, HF_ENDPOINT=hub.url + "//")
    assert client.fetches(pin).stdout == ""
    assert len(hub.requests) == 1
    assert client.run("has", pin).returncode == client.run("verify", pin).returncode == 0
    assert client.run("has", pin, size=5).returncode == 1


def test_progress_rises_and_reaches_the_total_once(client, pin):
    steps = [tuple(map(int, line.split())) for line in client.fetches(pin).stdout.splitlines()]
    assert len(steps) > 1 and steps == sorted(set(steps))
    assert steps[-1] == (len(CONTENT), len(CONTENT))


def test_an_empty_file(client, hub):
    client.fetches(hub.add("owner/model", "empty", b"", large=False))


@pytest.mark.parametrize(
    "variables, root",
    [
        ({"SAYSO_HOME": "/s", "HF_HUB_CACHE": ""}, "/h/.cache/huggingface/hub"),
        ({"XDG_CACHE_HOME": "/x"}, "/x/huggingface/hub"),
        ({"XDG_CACHE_HOME": "/x", "HF_HOME": "/f"}, "/f/hub"),
        ({"HF_HOME": "/f", "HUGGINGFACE_HUB_CACHE": "/old"}, "/old"),
        ({"HF_HOME": "/f", "HUGGINGFACE_HUB_CACHE": "/old", "HF_HUB_CACHE": "/c"}, "/c"),
        ({"HF_HOME": "~/f"}, "/h/f/hub"),
    ],
)
def test_variables_place_the_cache(client, pin, variables, root):
    found = client.run("path", pin, **{"HOME": "/h", "HF_HOME": None} | variables).stdout
    assert found == f"{root}/models--owner--model/snapshots/{pin.revision}/{pin.name}\n"


def test_huggingface_hub_and_sayso_share_files(build, client, hub, pin, small, tmp_path):
    def layout(cache):
        return {
            path.relative_to(cache): os.readlink(path) if path.is_symlink() else path.read_bytes()
            for path in cache.glob("models--*/**/*")
            if path.is_file()
        }

    pytest.importorskip("huggingface_hub")
    download = "".join(
        f"print(hf_hub_download({file.repository!r}, {file.name!r}, revision={file.revision!r}))\n"
        for file in (pin, small)
    )
    theirs = Client(build, hub, tmp_path / "theirs")
    theirs.huggingface(download)
    for file in (pin, small):
        client.fetches(file)
    assert layout(client.cache) == layout(theirs.cache)
    assert all(side.lock(file).exists() for side in (client, theirs) for file in (pin, small))

    hub.requests.clear()
    for file in (pin, small):
        theirs.fetches(file)
    report = client.huggingface(download + "print(scan_cache_dir().warnings)")
    assert report == [str(client.path(pin)), str(client.path(small)), "[]"]
    assert hub.requests == []


def test_the_hubs_tag_names_the_blob_and_not_the_stores(client, hub, new_hub, pin, small):
    store = new_hub()
    store.files = hub.files
    for file, store_tag in ((pin, "a" * 40), (small, "b" * 64)):
        hub.script = [Reply(redirect=store.url + file.route)]
        store.script = [Reply(etag=store_tag)]
        client.fetches(file)
        assert client.path(file).resolve() == client.blob(file)


def test_a_wrong_tag_cannot_replace_another_blob(client, hub, pin, small):
    client.fetches(small)
    hub.script = [Reply(etag=small.etag)]
    client.fetches(pin)
    assert client.path(small).read_bytes() == small.content


def test_another_revision_reuses_a_blob(client, pin):
    client.fetches(pin)
    client.fetches(replace(pin, revision="f" * 40), HF_HUB_OFFLINE="1")


DAMAGE = {
    "altered": lambda link, blob: blob.write_bytes(blob.read_bytes()[::-1]),
    "cut short": lambda link, blob: os.truncate(blob, 3),
    "dangling": lambda link, blob: blob.unlink(),
    "plain file": lambda link, blob: (link.unlink(), link.write_text("other")),
    "looping": lambda link, blob: (link.unlink(), link.symlink_to(link.name)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_found_and_repaired(client, pin, small, damage):
    for file in (pin, small):
        client.fetches(file)
        DAMAGE[damage](client.path(file), client.blob(file))
        result = client.run("verify", file)
        assert result.returncode == UNAVAILABLE and "sayso pull" in result.stderr
        client.fetches(file)


def test_a_failed_repair_removes_the_damaged_file(client, hub, pin):
    client.fetches(pin)
    client.blob(pin).write_bytes(OTHER)
    hub.script = [Reply(code=404)]
    client.fails(pin)


@pytest.mark.parametrize(
    "change",
    [{"name": name} for name in ("../out", "/root", "a?b", "a\nb", "")]
    + [{"repository": "owner/.."}, {"revision": "main"}],
)
def test_a_loose_pin_is_refused(client, hub, pin, change):
    result = client.run("fetch", replace(pin, **change))
    assert result.returncode == UNAVAILABLE and "not pinned" in result.stderr
    assert not hub.requests and not client.cache.exists()


# Resuming


def test_a_killed_download_resumes(client, hub, pin):
    hub.script = [Reply(hold_after=100_000)]
    process = client.start("fetch", pin)
    await_progress(process, 100_000)
    process.kill()
    finish(process)
    assert client.run("has", pin).returncode == 1
    client.fetches(pin)
    assert hub.seen("Range") == [None, "bytes=100000-"]


RESUMES = {
    "range ignored": (CONTENT[:999], [Reply(ignore_range=True)], ["bytes=999-"]),
    "range refused": (CONTENT[:999], [Reply(code=416)], ["bytes=999-", None]),
    "corrupt": (OTHER[:999], [], ["bytes=999-", None]),
    "complete": (CONTENT, [], ["bytes=299999-"]),
    "too long": (OTHER * 2, [], ["bytes=299999-", None]),
    "server error": (CONTENT[:999], [Reply(code=503)], ["bytes=999-"] * 2),
}


@pytest.mark.parametrize("case", RESUMES)
def test_a_draft_is_resumed_or_started_again(client, hub, pin, case):
    draft, script, ranges = RESUMES[case]
    put(client.draft(pin), draft)
    hub.script = list(script)
    client.fetches(pin)
    assert hub.seen("Range") == ranges


def test_it_starts_again_only_once(client, hub, pin):
    put(client.draft(pin), OTHER[:999])
    hub.script = [Reply(content=OTHER), Reply(content=OTHER, drop_after=9), Reply(content=OTHER)]
    assert "SHA-256" in client.fails(pin)
    assert len(hub.requests) == 3


def test_drops_are_retried_while_they_gain_ground(client, hub, pin):
    hub.script = [Reply(drop_after=10)] * 5
    client.fetches(pin)
    assert hub.seen("Range") == [None] + [f"bytes={n}0-" for n in range(1, 6)]


def test_retries_that_gain_nothing_end(client, hub, pin):
    hub.script = [Reply(drop_after=10, ignore_range=True)] * 9
    assert "Check the network" in client.fails(pin)
    assert len(hub.requests) == 4


def test_a_stall_is_retried(client, hub, pin):
    hub.script = [Reply(hold_after=500)]
    client.fetches(pin, HF_HUB_DOWNLOAD_TIMEOUT="0.5")
    assert len(hub.requests) > 1


# Other processes, and stopping


def test_two_processes_download_once(client, hub, pin):
    hub.script = [Reply(hold_after=1000)]
    first = client.start("fetch", pin)
    await_progress(first, 1000)
    second = client.start("fetch", pin)
    assert "time limit" in client.fails(pin, "200")  # a third waits, and gives up
    assert second.poll() is None
    hub.release.set()
    assert finish(first).returncode == finish(second).returncode == 0
    assert len(hub.requests) == 1 and client.path(pin).read_bytes() == CONTENT


def test_huggingface_hubs_locks_are_respected(client, pin, small):
    for file in (pin, small):
        with holding(client.lock(file)):
            assert "time limit" in client.fails(file, "150")
        client.fetches(file)


def test_cancelling_ends_a_quiet_download_and_keeps_the_draft(client, hub, pin):
    hub.script = [Reply(hold_after=1000)]
    process = client.start("fetch", pin)
    await_progress(process, 1000)
    process.send_signal(signal.SIGINT)
    assert finish(process).returncode == CANCELLED
    assert client.draft(pin).read_bytes() == CONTENT[:1000]


@pytest.mark.parametrize("command", ["verify", "fetch"])
def test_a_stop_ends_hashing_and_harms_nothing(client, pin, command):
    size = 1 << 40  # sparse, and far too long to hash
    put(client.path(pin), b"")
    os.truncate(client.path(pin), size)
    assert "time limit" in client.run(command, pin, "30", size=size).stderr
    assert client.path(pin).stat().st_size == size
    client.path(pin).unlink()


# Secrets and redirects


def test_the_token_follows_a_redirect_within_the_hub(client, hub, pin):
    hub.script = [Reply(redirect=pin.route + "?again")]
    client.fetches(pin, HF_TOKEN=TOKEN + "\n")
    assert hub.seen("Authorization") == [f"Bearer {TOKEN}"] * 2


@pytest.mark.parametrize("other", ["port", "host", "scheme"])
@pytest.mark.parametrize("credential", ["token", "password"])
def test_credentials_stay_with_the_hub(client, hub, new_hub, pin, certificate, other, credential):
    if other == "host" and sys.platform != "linux":
        pytest.skip("needs a second loopback address")
    address = ("127.0.0.2", hub.server_port) if other == "host" else ("127.0.0.1", 0)
    store = new_hub(address, certificate if other == "scheme" else None)
    hub.script = [Reply(redirect=store.url + pin.route)]
    put(client.draft(pin), CONTENT[:7])
    login = {"HF_ENDPOINT": hub.url.replace("//", "//me:secret@")}
    client.fetches(
        pin, SSL_CERT_FILE=certificate, **{"HF_TOKEN": TOKEN} if credential == "token" else login
    )
    assert hub.requests[0]["Authorization"]
    assert store.seen("Authorization") == [None] and store.seen("Range") == ["bytes=7-"]


@pytest.mark.parametrize("separator", ["\r\n", "\n", "\r"])
def test_a_token_cannot_add_a_header(client, hub, pin, separator):
    assert "line break" in client.fails(pin, HF_TOKEN=f"{TOKEN}{separator}X-Extra:1")
    assert hub.requests == []


@pytest.mark.parametrize("starts_secure", [True, False])
def test_no_redirect_leaves_https(client, hub, new_hub, pin, certificate, starts_secure):
    secure, plain = new_hub(certificate=certificate), new_hub()
    hub.script = [Reply(redirect=secure.url + pin.route)]
    secure.script = [Reply(redirect=f"{plain.url}{pin.route}?signature=secret")]
    endpoint = secure.url if starts_secure else hub.url
    assert "HTTPS to HTTP" in client.fails(pin, HF_ENDPOINT=endpoint, SSL_CERT_FILE=certificate)
    assert plain.requests == []


def test_no_redirect_to_another_protocol(client, hub, pin, tmp_path):
    put(tmp_path / "secret", CONTENT)
    for target in ((tmp_path / "secret").as_uri(), hub.url.replace("http", "ftp")):
        hub.script = [Reply(redirect=target)]
        assert "protocol" in client.fails(pin)


def test_a_redirect_loop_ends(client, hub, pin):
    hub.script = [Reply(redirect=pin.route + "?signature=secret")] * 50
    assert "too many redirects" in client.fails(pin)


def test_an_unknown_certificate_is_refused(client, new_hub, pin, certificate):
    assert "SSL_CERT_FILE" in client.fails(pin, HF_ENDPOINT=new_hub(certificate=certificate).url)


def test_an_endpoint_needs_its_scheme(client, hub, pin):
    assert "https://" in client.fails(pin, HF_ENDPOINT=hub.url.removeprefix("http://"))
    assert hub.requests == []


# Failures


@pytest.mark.parametrize(
    "code, remedy, tries",
    [
        (401, "HF_TOKEN", 1),
        (403, "terms", 1),
        (404, "Check the name", 1),
        (418, "HF_ENDPOINT", 1),
        (429, "Wait", 1),
        (503, "later", 4),
    ],
)
def test_a_refusal_names_its_remedy(client, hub, pin, code, remedy, tries):
    hub.script = [Reply(code=code)] * 9
    message = client.fails(pin, HF_TOKEN=TOKEN)
    assert all(part in message for part in (f"HTTP {code}", remedy, pin.name, pin.repository))
    assert len(hub.requests) == tries and not client.draft(pin).exists()


@pytest.mark.parametrize(
    "reply, cause",
    [
        (Reply(content=OTHER), "SHA-256"),
        (Reply(content=CONTENT + b"x"), "longer"),
        (Reply(endless=True), "longer"),
        (Reply(content=b"<html>Sign in</html>"), "shorter"),
    ],
)
def test_a_wrong_file_is_thrown_away(client, hub, pin, reply, cause):
    hub.script = [reply] * 9
    assert cause in client.fails(pin)
    assert not client.draft(pin).exists()


def test_no_network(client, pin):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        endpoint = f"http://me:secret@127.0.0.1:{deaf.getsockname()[1]}/secret"
        message = client.fails(pin, HF_ENDPOINT=endpoint, HF_HUB_DOWNLOAD_TIMEOUT="1")
    assert "127.0.0.1" in message and "Check the network" in message


@pytest.mark.parametrize("name, value", [("HF_HUB_OFFLINE", "1"), ("TRANSFORMERS_OFFLINE", "Yes")])
def test_offline_uses_only_the_cache(client, hub, pin, name, value):
    assert name in client.fails(pin, **{name: value})
    assert not hub.requests and not client.cache.exists()
    client.fetches(pin, **{name: "0"})
    client.fetches(pin, **{name: value})
    client.blob(pin).write_bytes(OTHER)
    assert name in client.fails(pin, **{name: value})
    assert len(hub.requests) == 1


def test_a_full_disk_is_reported_and_resumed(client, hub, pin):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    assert "Free some disk space" in client.fails(pin, setup=limit_files)
    client.fetches(pin)
    assert hub.seen("Range") == [None, "bytes=50000-"]


def test_a_read_only_cache_serves_but_does_not_grow(client, pin, small):
    def obey_permissions():
        if os.geteuid() == 0:
            pr_capbset_drop, cap_dac_override = 24, 1
            ctypes.CDLL(None).prctl(pr_capbset_drop, ctypes.c_ulong(cap_dac_override))

    client.fetches(pin)
    for path in client.cache.rglob("*"):
        path.chmod(0o555)
    client.fetches(pin, setup=obey_permissions)
    message = client.fails(small, setup=obey_permissions)
    assert str(client.cache) in message and "permissions" in message
