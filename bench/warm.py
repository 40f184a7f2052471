"""A warm sayso process that answers a request a line."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).resolve().parent.parent / "build" / "sayso"


class Sayso:
    def __init__(self, *flags: str, kernels: str = "", command: str = "decide") -> None:
        self.process = subprocess.Popen(
            [PROGRAM, command, "--lines", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "SAYSO_KERNELS": kernels} if kernels else None,
        )

    def __enter__(self) -> "Sayso":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def reply_to(self, request: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def decide(self, request: Any) -> Any:
        """The result. Anything but an answer is an error."""
        outcome = self.reply_to(request)
        if outcome["status"] != "ok":
            raise RuntimeError(f"sayso gave no answer: {outcome}")
        return outcome["result"]


def review(entry: Any, calls: list[Any]) -> list[Any]:
    """The opinions of the model reviewer with that chain entry, without the rest of the chain."""
    command = [str(PROGRAM.parent / "tests/tool_model_review"), json.dumps(entry)]
    lines = "".join(json.dumps(call) + "\n" for call in calls)
    done = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]
