"""OpenClaw's way of putting questions to the DeBERTa model: the reference that peers run."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
REVISION = "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
PRESET = "local/deberta-v3-base-zeroshot-v2.0"
MAX_TOKENS = 512
MAX_LABELS = 64
PAIRS_AT_ONCE = 8

Json = Any
Sequences = list[list[int]]
# Padded ids and their mask, to one row of logits a sequence.
Network = Callable[[Any, Any], Any]


@cache
def tokenizer() -> Tokenizer:
    return Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json", revision=REVISION))


def render(entry: Json) -> str:
    if isinstance(entry, str):
        return entry
    return json.dumps(entry, ensure_ascii=False, separators=(",", ":"))


def hypotheses(question: Json) -> list[str]:
    """Empty where OpenClaw refuses the question."""
    criteria = question.get("criteria") or {}
    if question["type"] == "choice":
        return [label if text is None else render(text) for label, text in criteria.items()]
    if question["type"] == "score":
        return [
            f"This example is {level}." if text is None else render(text)
            for level, text in enumerate(criteria)
        ]
    sides = [criteria.get("true"), criteria.get("false")]
    return [] if None in sides else [render(side) for side in sides]


def encode(state: Json, question: Json) -> Sequences:
    """One sequence an option. Empty where OpenClaw refuses the question."""
    instructions = question.get("instructions")
    body = render(state)
    if instructions not in (None, ""):
        body = f"{render(instructions)}\n{body}"
    sequences = [tokenizer().encode(body, text).ids for text in hypotheses(question)]
    fits = len(sequences) <= MAX_LABELS and all(len(ids) <= MAX_TOKENS for ids in sequences)
    return sequences if fits else []


def padded_groups(sequences: Sequences) -> list[tuple[Any, Any]]:
    groups = []
    for start in range(0, len(sequences), PAIRS_AT_ONCE):
        group = sequences[start : start + PAIRS_AT_ONCE]
        ids = np.zeros((len(group), max(map(len, group))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, sequence in enumerate(group):
            ids[row, : len(sequence)] = sequence
            mask[row, : len(sequence)] = 1
        groups.append((ids, mask))
    return groups


def probabilities(network: Network, sequences: Sequences) -> list[float]:
    logits = np.concatenate([network(*group)[:, 0] for group in padded_groups(sequences)])
    weights = np.exp(logits.astype(np.float64) - logits.max())
    return [float(share) for share in weights / weights.sum()]


def answered_probabilities(answer: Json) -> list[float]:
    """One of sayso's answers, in the order of `probabilities`."""
    if answer["type"] == "boolean":
        return [answer["probabilityTrue"], 1 - answer["probabilityTrue"]]
    shares = answer["probabilities"]
    return list(shares.values() if isinstance(shares, dict) else shares)
