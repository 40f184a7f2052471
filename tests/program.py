"""Runs the program as a pipeline or a terminal would."""

import json
import os
import pty
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TRIAGE = ROOT / "examples/triage.json"
MODEL = "deberta-v3-base-zeroshot-v2.0"
DEFAULT_MODEL = "local/auto"
PATIENCE = 300  # seconds; only a hang takes this long


@dataclass
class Done:
    status: int
    out: str
    err: str = ""

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def answers(self):
        assert self.status == 0, self.err
        return self.json["result"]["answers"]


@dataclass
class Program:
    path: Path
    env: dict

    def having(self, **variables):
        return Program(self.path, self.env | {key: str(value) for key, value in variables.items()})

    def start(self, *words, **streams):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen([self.path, *words], env=self.env, **pipes | streams)

    def __call__(self, *words, stdin=b"", **streams):
        with self.start(*words, **streams) as process:
            data = stdin if isinstance(stdin, bytes) else stdin.encode()
            out, err = process.communicate(data, timeout=PATIENCE)
        return Done(process.returncode, (out or b"").decode(), err.decode())

    def on_terminal(self, *words):
        """Standard output and error, as they reach the screen."""
        screen, device = pty.openpty()
        shown = b""
        with self.start(*words, stdin=subprocess.DEVNULL, stdout=device, stderr=device) as process:
            os.close(device)
            with suppress(OSError):  # how Linux says that the other end closed
                while piece := os.read(screen, 65536):
                    shown += piece
        os.close(screen)
        return Done(process.returncode, shown.decode().replace("\r\n", "\n"))


def request(state="I was charged twice", labels=("billing", "weather"), name="q"):
    question = {"type": "choice", "criteria": dict.fromkeys(labels)}
    return json.dumps({"state": state, "questions": {name: question}})
