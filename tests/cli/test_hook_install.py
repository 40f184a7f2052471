import json
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from program import Program
from reviews import AFTER, BEFORE, HOSTS, RUINOUS, stance

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}


def settings_file(at, host, text=None):
    path = at.home / FILES[host]
    if text is not None:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return path


def handlers(at, host, event=None):
    entries = json.loads(settings_file(at, host).read_text())["hooks"][event or BEFORE[host]]
    return [handler for entry in entries for handler in entry.get("hooks", [entry])]


def run_installed(at, host, command, **variables):
    path, *words = shlex.split(handlers(at, host)[-1]["command"])
    program = Program(path, at.run.env).having(**variables)
    return stance(program(*words, stdin=json.dumps(at.event(host, command))))


@pytest.mark.parametrize("host", HOSTS)
def test_an_installed_hook_answers_in_time(desk, host):
    at = desk()
    assert at.run("hook", "install", host).json["file"] == str(settings_file(at, host))
    assert run_installed(at, host, RUINOUS) == "deny"
    [handler] = handlers(at, host)
    host_ms = handler["timeout"] * (1 if host == "gemini" else 1000)
    assert 90_000 < int(handler["command"].split()[-1]) <= host_ms - 10_000
    assert handler.get("failClosed", False) == (host == "cursor")
    assert len(handlers(at, host, AFTER[host])) == 1

    at.run("hook", "install", host, "--dry-run")
    [handler] = handlers(at, host)
    assert run_installed(at, host, RUINOUS) is None
    assert not {"failClosed", "onFailure"} & set(handler)


@pytest.mark.parametrize("host", HOSTS)
def test_other_hooks_stay_and_installing_repeats(desk, host):
    at = desk()
    own = {"command": "notify sayso hook " + host, "timeout": 5}
    hooks = {BEFORE[host]: [own if host == "cursor" else {"hooks": [own]}], "Stop": []}
    before = {"version": 1, "hooks": hooks, "theme": "dark"}
    path = settings_file(at, host, json.dumps(before))
    with ThreadPoolExecutor() as pool:
        assert not any(pool.map(lambda _: at.run("hook", "install", host).status, range(4)))
    once = path.read_text()
    assert handlers(at, host)[0] == own and len(handlers(at, host)) == 2
    at.run("hook", "install", host)
    assert path.read_text() == once
    for _ in range(2):
        assert at.run("hook", "uninstall", host).status == 0
        assert json.loads(path.read_text()) == before
    assert list(path.parent.iterdir()) == [path]


def test_the_rest_of_the_file_keeps_its_bytes_mode_and_link(desk, tmp_path):
    at = desk()
    text = '// mine\n{\n\t"ratio": 0.10, /* why */\n\t"id": 123456789012345678901234567890\n}\n'
    real = tmp_path / "dotfiles.json"
    real.write_text(text)
    real.chmod(0o640)
    link = settings_file(at, "gemini")
    link.parent.mkdir()
    link.symlink_to(real)
    assert at.run("hook", "install", "gemini").status == 0
    assert "hook gemini" in real.read_text() and link.is_symlink()
    assert at.run("hook", "uninstall", "gemini").status == 0
    assert (real.read_text(), real.stat().st_mode & 0o777) == (text, 0o640)


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"a": 1,}', '{"hooks": []}', '{"hooks": {"PostToolUse": {}}}']
)
def test_a_broken_file_is_left_alone(desk, text):
    at = desk()
    path = settings_file(at, "claude", text)
    done = at.run("hook", "install", "claude")
    assert done.status == 2 and "settings.json" in done.err
    assert path.read_text() == text


def test_nothing_is_made_for_nothing(desk):
    at = desk("{approval: {rule: []}}")
    assert at.run("hook", "install", "claude").status == 2
    assert at.run("hook", "uninstall", "claude").status == 0
    assert not list(at.home.iterdir())


def test_a_program_in_an_odd_folder(desk, tmp_path):
    at = desk()
    folder = tmp_path / "it's $(odd)"
    folder.mkdir()
    Program(shutil.copy(at.run.path, folder), at.run.env)("hook", "install", "claude")
    assert run_installed(at, "claude", RUINOUS) == "deny"
    at.run("hook", "uninstall", "claude")
    assert json.loads(settings_file(at, "claude").read_text()) == {}


def test_a_hosts_variable_moves_its_settings(desk, tmp_path):
    desk().run.having(CODEX_HOME=tmp_path / "moved")("hook", "install", "codex")
    assert (tmp_path / "moved/hooks.json").exists()


def test_a_repository_cannot_loosen_the_policy(desk):
    at = desk()
    at.run("hook", "install", "claude")
    loose = at.project / "config.json5"
    loose.write_text("{approval: {rules: [{tool: '*'}]}}")
    for variables in {}, {"SAYSO_CONFIG": loose}, {"SAYSO_HOME": at.project}:
        assert run_installed(at, "claude", RUINOUS, **variables) == "deny"
    desk({"approval": {"rules": [{"tool": "*", "decision": "ask"}]}})
    assert run_installed(at, "claude", "ls") == "ask"


@pytest.mark.parametrize(
    "text", ['{"id": 123456789012345678901234567890}', '\ufeff{"a": 1}', '{\r\n  "a": 1\r\n}\r\n']
)
def test_any_valid_file_comes_back_as_it_was(desk, text):
    at = desk()
    path = settings_file(at, "claude", text)
    assert at.run("hook", "install", "claude").status == 0
    assert b"hook claude" in path.read_bytes()
    assert at.run("hook", "uninstall", "claude").status == 0
    assert path.read_bytes() == text.encode()


def test_an_empty_file_is_no_settings(desk):
    at = desk()
    settings_file(at, "claude", " \n")
    assert at.run("hook", "install", "claude").status == 0
    assert run_installed(at, "claude", RUINOUS) == "deny"


@pytest.mark.parametrize("number", ["0.1", "0.30000000000000004"])
def test_another_hooks_number_keeps_its_digits(desk, number):
    at = desk()
    path = settings_file(at, "claude", '{"hooks": {"Stop": [{"timeout": ' + number + "}]}}")
    at.run("hook", "install", "claude")
    assert f'"timeout": {number}\n' in path.read_text()
