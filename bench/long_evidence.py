"""Hides one decisive sentence in long, neutral evidence, and times local/auto on finding it."""

import argparse
import random
import time
from pathlib import Path
from typing import Any

import openclaw
import workloads
from accuracy import RUBRICS
from warm import Sayso

NAMES = ["tickets", "logs", "anger", "wants to cancel", "urgent", "personal data", "spam"]
PLACES = [0.0, 0.5, 1.0]

WHO = ["The gardener", "A neighbour", "Our guide", "The librarian", "Her cousin", "The baker"]
DID = ["described", "sketched", "walked past", "talked about", "photographed", "read about"]
WHAT = ["the stone bridge", "a row of beeches", "the village green", "a pond", "a quiet lane"]
WHEN = ["after lunch", "in early spring", "on the way home", "one grey morning", "before sunset"]


def neutral_sentences(data: Path | None) -> list[str]:
    """Encyclopedia passages where there is a data folder, and else generated sentences."""
    if data:
        return [case["state"]["passage"] for case in workloads.cases(data, "boolq")]
    return [f"{a} {b} {c} {d}." for a in WHO for b in DID for c in WHAT for d in WHEN]


def filler(sentences: list[str], tokens: int, seed: int) -> list[str]:
    generator = random.Random(seed)
    chosen: list[str] = []
    while True:
        sentence = generator.choice(sentences)
        tokens -= len(openclaw.tokenizer().encode(sentence, add_special_tokens=False).ids)
        if tokens < 50:
            return chosen
        chosen.append(sentence)


def top_answer(answer: Any) -> str:
    if answer["type"] == "boolean":
        return "true" if answer["probabilityTrue"] > 0.5 else "false"
    shares = answer["probabilities"]
    return str(answer.get("choice") or shares.index(max(shares)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="take the filler from this folder")
    parser.add_argument("--tokens", type=int, nargs="*", default=[400, 4000, 32000])
    parser.add_argument("--each", type=int, default=1, help="sentences for each answer")
    arguments = parser.parse_args()
    sentences = neutral_sentences(arguments.data)
    cases = [
        (RUBRICS[name]["question"], text, answer)
        for name in NAMES
        for answer, texts in RUBRICS[name]["cases"].items()
        for text in texts[: arguments.each]
    ]
    print("| Tokens | Cases | Right alone | Right when hidden | Slowest, s |")
    print("|---:|---:|---:|---:|---:|")
    with Sayso("--model", "local/auto") as sayso:

        def is_right(state: str, question: Any, answer: str) -> bool:
            result = sayso.decide({"state": state, "questions": {"q": question}})
            return top_answer(result["answers"]["q"]) == answer

        alone = sum(is_right(text, question, answer) for question, text, answer in cases)
        for tokens in arguments.tokens:
            right, times = [], []
            for index, (question, text, answer) in enumerate(cases):
                lines = filler(sentences, tokens, index)
                lines.insert(round(len(lines) * PLACES[index % 3]), text)
                start = time.perf_counter()
                right.append(is_right("\n".join(lines), question, answer))
                times.append(time.perf_counter() - start)
            print(
                f"| {tokens} | {len(cases)} | {alone} | {sum(right)} | {max(times):.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
