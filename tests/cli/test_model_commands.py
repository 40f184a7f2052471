import json
import signal
import time
from pathlib import Path

import pytest
from mock_hub import MockHub, Reply
from program import MODEL, PATIENCE, request

REFERENCE = f"local/{MODEL}"
REPOSITORY = f"MoritzLaurer/{MODEL}"
SNAPSHOT = f"models--MoritzLaurer--{MODEL}/snapshots/8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"


def pulled_snapshot(env):
    cache = Path(env.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = Path(env.get("HF_HOME") or cache / "huggingface")
    return Path(env.get("HF_HUB_CACHE") or home / "hub") / SNAPSHOT


@pytest.fixture
def hub():
    with MockHub() as server:
        yield server


@pytest.fixture
def fresh(sayso, hub, tmp_path):
    """The program on a machine with nothing downloaded."""
    return sayso.having(
        HF_HUB_CACHE=tmp_path,
        SAYSO_HOME=tmp_path,
        HF_ENDPOINT=hub.url,
        HF_HUB_OFFLINE=0,
        HF_TOKEN="",
    )


@pytest.fixture
def lacking_config(sayso, fresh, hub, tmp_path):
    """The same, with every file but config.json, which the hub has."""
    real, copy = pulled_snapshot(sayso.env), tmp_path / SNAPSHOT
    copy.mkdir(parents=True)
    for name in ["tokenizer.json", "model.safetensors"]:
        (copy / name).symlink_to(real / name)
    config = (real / "config.json").read_bytes()
    hub.add(REPOSITORY, "config.json", config, revision=real.name, large=False)
    return fresh


def test_models_shows_capabilities_and_readiness(sayso, fresh):
    listed = {model["reference"]: model for model in sayso("models").json}
    assert listed[REFERENCE]["ready"] is True
    assert listed[REFERENCE]["capabilities"]["maxInputTokens"] == 512
    assert sum(model["default"] for model in listed.values()) == 1
    assert not any(model["ready"] for model in fresh("models").json)
    shown = fresh.on_terminal("models").out
    assert REFERENCE in shown and "not downloaded (378 MB)" in shown and "512 tokens" in shown


def test_verify_reports_and_never_downloads(sayso, lacking_config, hub, tmp_path):
    assert sayso("verify", REFERENCE).json == {"status": "ok", "model": REFERENCE}
    (tmp_path / SNAPSHOT / "config.json").write_bytes(bytes(1016))
    done = lacking_config("verify", REFERENCE)
    assert (done.status, done.json["status"]) == (3, "unavailable")
    assert "config.json" in done.json["guidance"]
    assert hub.requests == []


def test_probe(sayso):
    done = sayso("probe", REFERENCE)
    assert list(done.json) == ["model", "warmupMs", "inferenceMs", "outcome"]
    assert (done.status, done.json["model"], done.json["outcome"]["status"]) == (0, REFERENCE, "ok")
    assert "All three are right" in sayso.on_terminal("probe").out
    failed = sayso("probe", "nobody/model")
    assert (failed.status, failed.json["outcome"]["reason"]) == (3, "not-configured")


def test_a_command_pulls_what_it_lacks_and_asks_again(lacking_config, hub):
    done = lacking_config.on_terminal(
        "ask", "I was charged twice", "--choice", "billing,weather", "--model", REFERENCE
    )
    assert done.status == 0
    assert f"config.json  {'█' * 30} 100.0%" in done.out
    assert "choice: billing" in done.out
    assert len(hub.requests) == 1


def test_a_refused_request_downloads_nothing(fresh, hub):
    assert fresh("decide", stdin=request(labels=["one"])).status == 2
    assert fresh("decide", stdin=request([0] * 20000)).json["reason"] == "unsupported-input"
    assert hub.requests == []


def test_a_failed_pull_is_unavailable(fresh):
    done = fresh.having(HF_HUB_OFFLINE=1)("decide", stdin=request())
    assert (done.status, done.json["reason"]) == (3, "transport")
    assert "HF_HUB_OFFLINE" in done.json["guidance"]


def test_a_run_of_lines_gives_up_pulling_after_one_failure(fresh, hub):
    done = fresh("decide", "--lines", stdin=f"{request()}\n" * 3)
    assert [json.loads(line)["reason"] for line in done.out.splitlines()] == ["transport"] * 3
    assert len(hub.requests) == 1


def test_ctrl_c_ends_a_download(lacking_config, hub):
    hub.script = [Reply(hold_after=100)]
    with lacking_config.start("pull", REFERENCE) as process:
        while not hub.requests and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
        assert process.stdout.read() == b""
