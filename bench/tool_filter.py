"""Measures `sayso needs-tools` with local/auto on turns.json, which is model-labelled."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import timing
from warm import Sayso

TURNS = json.loads((Path(__file__).parent / "turns.json").read_text())


def main() -> None:
    print("| Turns | Count | Tools dropped | Slowest, ms |\n|---|---:|---:|---:|")
    with Sayso("--model", "local/auto", command="needs-tools") as sayso:
        dropped: list[str] = []

        def ask(turn: Any) -> None:
            before = TURNS["conversations"].get(turn.get("before"), [])
            verdict = sayso.reply_to({"request": turn["request"], "conversation": before})
            if verdict["status"] not in ("proposed", "retained", "skipped"):
                raise RuntimeError(f"sayso gave no verdict: {verdict}")
            if not verdict["needsTools"]:
                dropped.append(turn["request"])

        ask({"request": "Hello"})
        for kind in ("needs tools", "chat only"):
            dropped.clear()
            slowest = max(timing.milliseconds(partial(ask, turn)) for turn in TURNS[kind])
            print(f"| {kind} | {len(TURNS[kind])} | {len(dropped)} | {slowest:.0f} |")


if __name__ == "__main__":
    main()
