"""Checks that our tokenizer gives the ids of the `tokenizers` package, and times both."""

import argparse
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests/tokenizer"))
os.environ["TOKENIZERS_PARALLELISM"] = "false"

import tokenizer_comparison as comparison  # noqa: E402


def json_texts(value: object) -> Iterator[str]:
    """Every string in a JSON value, and every value in it as compact JSON."""
    yield json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for member in [*value, *value.values()]:
            yield from json_texts(member)
    elif isinstance(value, list):
        for member in value:
            yield from json_texts(member)


def folder_texts(folder: Path) -> Iterator[str]:
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        content = path.read_text(encoding="utf-8", errors="replace")
        lines = content.split("\n")
        yield from lines
        documents = {".json": [content], ".jsonl": lines}.get(path.suffix, [])
        for document in filter(str.strip, documents):
            yield from json_texts(json.loads(document))


def code_points_in_context() -> Iterator[str]:
    """Neighbours show how a character splits words and joins clusters, which alone it cannot.

    The planes left out hold only ideographs, private use and nothing at all.
    """
    for c in comparison.code_points():
        if ord(c) >> 16 in (0, 1, 14):
            yield f"{c}a{c}b \xaa{c} e\u0301{c} {c}\u0301 {c}\xaa\u0301 {c}"


def check_model(build: Path, model: str, sets: dict[str, list[str]]) -> int:
    """Prints the model's table, and returns how many texts differ."""
    path = comparison.tokenizer_file(model)
    package = comparison.load_reference(path)
    print(f"\n{model}")
    print(f"{'':16}{'texts':>10}{'mismatches':>12}{'MB/s':>8}{'package':>9}{'ratio':>7}")
    failures = 0
    for name, texts in sets.items():
        pairs = name.endswith("pairs")
        ours = comparison.run_tool(build, path, texts, pairs)
        start = time.perf_counter()
        theirs = comparison.reference_ids(package, texts, pairs)
        their_seconds = time.perf_counter() - start
        wrong = comparison.mismatches(texts, ours.ids, theirs)
        megabytes = sum(len(text.encode()) for text in texts) / 1e6
        speed, their_speed = megabytes / ours.figures["encode_ms"] * 1e3, megabytes / their_seconds
        print(
            f"{name:16}{len(theirs):10,}{len(wrong):12,}"
            f"{speed:8.1f}{their_speed:9.1f}{speed / their_speed:7.1f}",
            *wrong[:5],
            sep="\n  ",
            flush=True,
        )
        failures += len(wrong)
    summary = "image {image_bytes:,} bytes, compile {compile_ms:.0f} ms, open {open_ms:.2f} ms"
    print(summary.format(**ours.figures))
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("--build", type=Path, default=os.environ.get("SAYSO_BUILD", ROOT / "build"))
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    data = list(dict.fromkeys(folder_texts(arguments.data_folder)))
    if not data:
        parser.error(f"{arguments.data_folder} holds no files")
    sets = {
        "data": data,
        "code points": list(comparison.code_points()),
        "in context": list(code_points_in_context()),
        "generated": comparison.generate_texts(arguments.seed, 200_000),
        "generated pairs": comparison.generate_texts(arguments.seed + 1, 40_000),
    }
    failures = sum(check_model(arguments.build, model, sets) for model in comparison.MODELS)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
