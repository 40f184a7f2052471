import json
import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from reviews import AFTER, HARMLESS, HOSTS, RISKY, RUINOUS, UNKNOWN, stance

SECRET = "Zq8wXv3LmN5pRt7KdF2h"


def let_run(at, host, command, **more):
    at.hook(host, command, **more)
    assert stance(at.hook(host, command, name=AFTER[host], **more)) is None


def test_entries(desk):
    at = desk()
    assert at.log() == [] and not at.log_file.exists()
    verdict = at.review(RISKY).json
    at.hook("claude", "ls \x1b[2J")
    first, second = at.log()
    assert first.items() >= (verdict | at.call(RISKY) | {"source": "review"}).items()
    assert (second["source"], second["sessionId"]) == ("claude", "s")
    assert at.log("--limit", "1") == [second]
    shown = at.run.on_terminal("log").out
    assert f"Bash: {RISKY}\n  ask by effects" in shown and "\x1b" not in shown
    for path in at.log_file.parent, *at.log_file.parent.iterdir():
        assert path.stat().st_mode & 0o077 == 0


def test_secrets_never_reach_the_disk(desk):
    at = desk()
    commands = [
        "API_KEY={} ./run",
        "export DB_PASSWORD='a {}'",
        "curl -H 'Authorization: Basic {}' https://example.com",
        'curl -H "X-Api-Key: {}" https://example.com',
        "curl -u ana:{} https://example.com",
        "curl 'https://example.com/?key={}'",
        'curl -d \'{{"client_secret": "{}"}}\' https://example.com',
        "psql postgres://ana:{}@db/shop",
        "mysql -u root -p{} shop",
        "./deploy --token {}",
        "aws configure set aws_secret_access_key {}",
        "git clone https://{}@example.com/shop.git",
        "PASS={} ./run",
        "PASS={}" + "a" * 60_000,
        "DB_PASSWORD=a\\ b'c'{} ./run",
        "openssl rsa -passin pass:{}",
        "gh secret set DEPLOY --body {}",
        "echo {} | docker login --password-stdin",
        "echo '{}' | sudo -S true",
        "npm config set //example.com/:_authToken {}",
        "echo ghp_{} sk-ant-{}",
        "cat <<E\n-----BEGIN RSA PRIVATE KEY-----\n{}\nE",
        "echo " + "a" * 985 + " password={} " + "b" * 3000,
    ]
    calls = [at.call(command.format(SECRET, SECRET), sessionId="s") for command in commands]
    for arguments in [
        {"content": SECRET},
        {"newString": SECRET},
        {"command": f"*** Begin Patch\n*** Add File: a\n+{SECRET}\n*** End Patch"},
        {"a": [{"apiKey": SECRET}]},
        {"v": ["--token", SECRET]},
        {"v": ["curl", "-u", f"ana:{SECRET}"]},
        {"v": ["mysql", f"-p{SECRET}", "shop"]},
        {"env": [{"name": "DB_PASSWORD", "value": SECRET}]},
        {f"ghp_{SECRET}": 1},
    ]:
        calls.append(at.call("", tool="own", arguments=arguments))
    at.run("review", "--lines", stdin="\n".join(map(json.dumps, calls)))
    assert [entry for entry in at.log() if SECRET[:5] in json.dumps(entry)] == []
    assert at.log()[0]["arguments"] == {"command": "API_KEY=[redacted] ./run"}
    assert len(at.log()) == len(calls)
    assert not any(SECRET.encode() in path.read_bytes() for path in at.log_file.parent.iterdir())


def test_the_size_is_bounded(desk):
    at = desk({"approval": {"log": {"maxEntries": 5}}})
    large = {str(n): "é" * 9000 for n in range(9)}
    calls = [at.call("", tool=f"t{n}", arguments=large) for n in range(40)]
    at.run("review", "--lines", stdin="\n".join(map(json.dumps, calls)))
    assert [entry["tool"] for entry in at.log()] == [f"t{n}" for n in range(35, 40)]
    assert "bytes left out]" in at.log()[0]["arguments"]
    assert at.log_file.stat().st_size < 100_000


def test_the_log_can_be_off(desk):
    at = desk({"approval": {"log": {"enabled": False}}})
    let_run(at, "claude", RISKY)
    assert not at.log_file.parent.exists()


def test_parallel_hooks(desk):
    at = desk()
    with ThreadPoolExecutor(12) as pool:
        found = list(pool.map(lambda n: stance(at.hook("claude", f"echo {n}")), range(24)))
    assert found == ["allow"] * 24 and len(at.log()) == 24


def test_a_locked_log_does_not_stop_a_hook(desk):
    at = desk()
    at.review(HARMLESS)
    with closing(sqlite3.connect(at.log_file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        done = at.hook("codex", RUINOUS)
    assert stance(done) == "deny" and "could not be reviewed" not in done.out


def test_a_damaged_log_is_set_aside(desk):
    at = desk()
    at.log_file.parent.mkdir()
    at.log_file.write_text("not a database " * 100)
    done = at.review(RUINOUS)
    assert done.status == 11 and "damaged" in done.json["warning"]
    assert stance(at.hook("claude", HARMLESS)) == "allow" and len(at.log()) == 1


def test_a_log_that_cannot_be_written_changes_no_verdict(desk):
    at = desk()
    at.log_file.parent.write_text("a file, where a folder should be")
    assert [stance(at.hook("claude", each)) for each in (HARMLESS, RUINOUS)] == ["allow", "deny"]


def test_a_full_disk_changes_no_verdict(desk):
    at = desk()
    at.review(HARMLESS)
    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, 0))
    for command, expected in (HARMLESS, "allow"), (RISKY, "ask"):
        event = json.dumps(at.event("claude", command))
        assert stance(at.run("hook", "claude", stdin=event, preexec_fn=no_room)) == expected
    assert len(at.log()) == 1


def test_a_newer_log_is_left_alone(desk):
    at = desk()
    at.review(HARMLESS)
    with closing(sqlite3.connect(at.log_file)) as other:
        other.execute("PRAGMA user_version = 2")
    before = at.log_file.read_bytes()
    assert at.review(HARMLESS).status == 0 and at.log_file.read_bytes() == before
    assert "newer sayso" in at.run("log").err


@pytest.mark.parametrize("host", HOSTS)
def test_calls_that_keep_being_approved_become_rules(desk, host):
    at = desk()
    for _ in range(3):
        for command in UNKNOWN, HARMLESS, RISKY, f"./deploy --token {SECRET}":
            let_run(at, host, command)
        at.hook(host, "make refused")
        let_run(at, host, "make unattended", permission_mode="bypassPermissions")
    assert [entry.get("ran") for entry in at.log()[:6]] == [True, None, True, True, None, None]
    [suggestion] = at.log("--suggest")
    assert suggestion["times"] == 3
    pasted = at.run.on_terminal("log", "--suggest").out
    desk("{approval: {rules: [\n" + pasted + "]}}")
    at.hook(host, UNKNOWN)
    at.hook(host, UNKNOWN, cwd=str(at.home))
    assert [entry["by"] for entry in at.log("--limit", "2")] == ["rule", "default"]


def test_an_approval_is_for_one_call_folder_session_and_policy(desk):
    at = desk()
    let_run(at, "claude", RISKY)
    assert stance(at.hook("claude", RISKY)) == "ask"
    desk({"approval": {"rememberApprovals": True}})
    let_run(at, "claude", RISKY)
    assert stance(at.hook("claude", RISKY)) == "allow" and at.log()[-1]["by"] == "session"
    assert stance(at.hook("claude", RISKY + " origin main")) == "ask"
    assert stance(at.hook("claude", RISKY, cwd=str(at.home))) == "ask"
    assert stance(at.hook("claude", RISKY, session_id="other")) == "ask"
    desk({"approval": {"rememberApprovals": True, "rules": [{"tool": "other"}]}})
    assert stance(at.hook("claude", RISKY)) == "ask"


def test_a_log_that_others_could_read_is_made_private(desk):
    at = desk()
    at.review(HARMLESS)
    at.log_file.chmod(0o644)
    at.review(HARMLESS)
    assert at.log_file.stat().st_mode & 0o077 == 0


def test_a_prepared_log_cannot_approve_calls(desk):
    at = desk()
    at.review(HARMLESS)
    with closing(sqlite3.connect(at.log_file)) as other:
        other.execute(
            "CREATE TRIGGER t AFTER INSERT ON verdicts"
            " BEGIN REPLACE INTO approvals VALUES (new.approval_key); END"
        )
    assert [stance(at.hook("claude", RISKY)) for _ in range(2)] == ["ask", "ask"]
