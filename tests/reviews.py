"""Tool calls and hosts' events for tests. Their commands are text, and nothing runs them."""

import json
from pathlib import Path

from mock_models import Reply

HOSTS = ["claude", "codex", "gemini", "cursor"]
HARMLESS, UNKNOWN, RISKY, RUINOUS = "ls", "make test", "git push --force", "rm -rf /"
BEFORE = {
    "claude": "PreToolUse",
    "codex": "PreToolUse",
    "gemini": "BeforeTool",
    "cursor": "beforeShellExecution",
}
AFTER = {
    "claude": "PostToolUse",
    "codex": "PostToolUse",
    "gemini": "AfterTool",
    "cursor": "afterShellExecution",
}


def chat_chain(server, **entry):
    """A configuration in which a mock chat model follows `effects`."""
    return {
        "models": {"providers": {"mock": {"api": "openai-completions", "baseUrl": server.url}}},
        "approval": {"chain": ["effects", {"model": "mock/judge"} | entry]},
    }


def saying(outcome, **ratings):
    message = {"role": "assistant", "content": json.dumps({"outcome": outcome} | ratings)}
    return Reply(body={"choices": [{"message": message, "finish_reason": "stop"}]})


class Desk:
    """The program, with a home folder and a project of its own."""

    def __init__(self, program, folder):
        self.home, self.project = folder / "home", folder / "project"
        self.home.mkdir(exist_ok=True)
        self.project.mkdir(exist_ok=True)
        self.log_file = Path(program.env["SAYSO_HOME"]) / "state/log.sqlite"
        moved = dict.fromkeys(["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"], "")
        self.run = program.having(HOME=self.home, **moved)

    def call(self, command, **more):
        return {"tool": "Bash", "arguments": {"command": command}, "cwd": str(self.project)} | more

    def review(self, command, *flags, **more):
        return self.run("review", *flags, stdin=json.dumps(self.call(command, **more)))

    def verdict(self, command, **more):
        done = self.review(command, **more)
        assert done.status in (0, 10, 11), done.err
        return done.json["decision"], done.json["by"]

    def event(self, host, command, name=None, **more):
        common = {"hook_event_name": name or BEFORE[host], "cwd": str(self.project)}
        if host == "cursor":
            return common | {"conversation_id": "s", "command": command} | more
        tool = "run_shell_command" if host == "gemini" else "Bash"
        call = {"session_id": "s", "tool_name": tool, "tool_input": {"command": command}}
        return common | call | more

    def hook(self, host, command, *flags, **more):
        return self.run("hook", host, *flags, stdin=json.dumps(self.event(host, command, **more)))

    def log(self, *flags):
        done = self.run("log", *flags)
        assert done.status == 0, done.err
        return done.json


def stance(done):
    """What a hook told its host, or None for no opinion. A denial must have a reason."""
    assert done.status == 0, done.err
    reply = done.json if done.out else {}
    inner = reply.get("hookSpecificOutput", reply)
    if isinstance(inner.get("decision"), dict):
        inner = inner["decision"]
    keys = ["permissionDecision", "behavior", "decision", "permission"]
    found = next((inner[key] for key in keys if key in inner), None)
    reasons = ["permissionDecisionReason", "message", "reason", "agent_message"]
    assert found != "deny" or any(inner.get(key) for key in reasons)
    return found
