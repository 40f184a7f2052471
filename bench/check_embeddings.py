"""Compares both embedders with sentence-transformers in f32, on the texts of a data folder."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

import workloads
from warm import PROGRAM

EMBEDDERS = {
    "english": ("all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "multilingual": (
        "paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
}
LOWEST_COSINE = {"exact": 0.99999, "fast": 0.995}
ONE_SEQUENCE = 128


def reference_model(embedder: str) -> Any:
    from sentence_transformers import SentenceTransformer

    name, revision = EMBEDDERS[embedder]
    return SentenceTransformer(f"sentence-transformers/{name}", revision=revision)


def our_vectors(embedder: str, precision: str, texts: list[str]) -> Any:
    command = [str(PROGRAM.parent / "tests/tool_embed"), embedder, precision]
    output = subprocess.check_output(command, input=json.dumps(texts).encode())
    return np.frombuffer(output, dtype=np.float32).reshape(len(texts), -1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with eval/*.jsonl")
    data = parser.parse_args().data
    states = [
        case["state"] for name in ("sib200", "banking77") for case in workloads.cases(data, name)
    ]
    print("| Embedder | Precision | Texts | Mean cosine | Lowest |\n|---|---|---:|---:|---:|")
    met = True
    for embedder in EMBEDDERS:
        model = reference_model(embedder)
        # sentence-transformers cuts longer texts, and sayso does not.
        texts = [text for text in states if len(model.tokenizer(text).input_ids) <= ONE_SEQUENCE]
        expected = model.encode(texts, normalize_embeddings=True)
        for precision, lowest in LOWEST_COSINE.items():
            cosines = (our_vectors(embedder, precision, texts) * expected).sum(axis=1)
            print(
                f"| {embedder} | {precision} | {len(texts)} "
                f"| {cosines.mean():.6f} | {cosines.min():.6f} |"
            )
            met = met and cosines.min() >= lowest
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
