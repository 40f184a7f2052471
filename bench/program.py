"""A warm `sayso decide --lines` process."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).resolve().parent.parent / "build" / "sayso"


class Sayso:
    def __init__(self, *flags: str, kernels: str = "") -> None:
        self.process = subprocess.Popen(
            [PROGRAM, "decide", "--lines", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "SAYSO_KERNELS": kernels} if kernels else None,
        )

    def __enter__(self) -> "Sayso":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def decide(self, request: Any) -> Any:
        """The result. Anything but an answer is an error."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        outcome = json.loads(self.process.stdout.readline())
        if outcome["status"] != "ok":
            raise RuntimeError(f"sayso gave no answer: {outcome}")
        return outcome["result"]
