"""Scores local/auto with `sayso eval`, on the rubrics beside this file and on a data folder's sets.

rubrics.json is model-labelled: a language model wrote its texts and their answers.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import openclaw
from warm import PROGRAM

RUBRICS = json.loads((Path(__file__).parent / "rubrics.json").read_text())


def rubric_cases(names: list[str]) -> list[Any]:
    return [
        {
            "state": text,
            "questions": {"q": rubric["question"]},
            "expected": {
                "q": answer if rubric["question"]["type"] == "choice" else json.loads(answer)
            },
        }
        for rubric in map(RUBRICS.get, names)
        for answer, texts in rubric["cases"].items()
        for text in texts
    ]


def evaluate(cases: bytes, model: str) -> Any:
    command = [str(PROGRAM), "eval", "--json", "--model", model]
    report = subprocess.run(command, input=cases, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(report)["reports"][0]["models"][0]


def as_lines(cases: list[Any]) -> bytes:
    return "".join(json.dumps(case) + "\n" for case in cases).encode()


def print_row(name: str, cases: bytes, with_preset: bool) -> None:
    ours = evaluate(cases, "local/auto")
    cells = [f"{100 * ours[key]:.1f}" if ours[key] is not None else "" for key in SHARES]
    cells += [f"{ours[key]:.2f}" if ours[key] is not None else "" for key in ERRORS]
    cells.append(f"{ours['medianMs']:.0f}")
    cells.append(f"{100 * evaluate(cases, openclaw.PRESET)['accuracy']:.1f}" if with_preset else "")
    print(f"| {name} | {len(cases.splitlines())} | {' | '.join(cells)} |", flush=True)


SHARES = ["accuracy", "balancedAccuracy", "f1"]
ERRORS = ["meanAbsoluteError", "calibrationError"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="a folder with eval/*.jsonl")
    parser.add_argument("--with-preset", action="store_true", help="add OpenClaw's mapping (slow)")
    arguments = parser.parse_args()
    print(
        "| Set | Cases | Accuracy | Balanced | F1 | Mean absolute error | Calibration error "
        "| Median ms | OpenClaw's mapping |\n|---|---:|---:|---:|---:|---:|---:|---:|---:|"
    )
    for path in sorted(arguments.data.glob("eval/*.jsonl")) if arguments.data else []:
        print_row(path.stem, path.read_bytes(), arguments.with_preset)
    for name in RUBRICS:
        print_row(name, as_lines(rubric_cases([name])), arguments.with_preset)


if __name__ == "__main__":
    main()
