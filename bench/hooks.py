"""Times `sayso hook` from the start of its process to its end, with no model and a full log."""

import json
import os
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from timing import milliseconds, processor
from warm import PROGRAM

RUNS = 200
LOG_ENTRIES = 10_000
TRANSCRIPT_BYTES = 50_000_000


def write_transcript(path: Path) -> None:
    result = {"type": "tool_result", "tool_use_id": "t", "content": "1 passed\n" * 200}
    line = json.dumps({"type": "user", "message": {"role": "user", "content": [result]}}) + "\n"
    path.write_text(line * (TRANSCRIPT_BYTES // len(line) + 1))


def run(folder: Path, words: list[str], given: str, expected: str) -> None:
    variables = os.environ | {"SAYSO_HOME": str(folder / "sayso"), "SAYSO_CONFIG": ""}
    out = subprocess.check_output([PROGRAM, *words], input=given, text=True, env=variables)
    if expected not in out:
        raise RuntimeError(f"Expected {expected}, and got {out}")


def report(folder: Path) -> bool:
    def event(command: str, **more: str) -> str:
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(PROGRAM.parent)}
        return json.dumps({"hook_event_name": "PreToolUse", "session_id": "s"} | call | more)

    transcript = folder / "transcript.jsonl"
    write_transcript(transcript)
    filler = json.dumps({"tool": "Bash", "arguments": {"command": "ls"}}) + "\n"
    run(folder, ["review", "--lines"], filler * LOG_ENTRIES, "allow")
    hook, push = ["hook", "claude"], "git push --force"
    rows = [
        ("`sayso --version`", ["--version"], "", "sayso", None),
        ("Hook, allow", hook, event("git status && ls -la | head"), '"allow"', 10),
        ("Hook, ask", hook, event(push), '"ask"', 10),
        (
            "Hook, ask, 50 MB transcript",
            hook,
            event(push, transcript_path=str(transcript)),
            '"ask"',
            25,
        ),
    ]
    times: list[list[float]] = [[] for _ in rows]
    for _ in range(RUNS):
        for taken, (_, words, given, expected, _) in zip(times, rows, strict=True):
            taken.append(milliseconds(partial(run, folder, words, given, expected)))
    print(
        f"| {processor()} | Median, ms | 95th percentile, ms | Target, ms |\n|---|---:|---:|---:|"
    )
    is_met = True
    for taken, (name, *_, target) in zip(times, rows, strict=True):
        median, high = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        print(f"| {name} | {median:.1f} | {high:.1f} | {target or ''} |")
        is_met &= target is None or median < target
    return is_met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if not report(Path(scratch)):
            print("\nA hook missed its target.")
