"""Compares the DeBERTa preset's probabilities with those of transformers in f32."""

import argparse
import hashlib
import json
import random
import sys
from pathlib import Path
from typing import Any

import numpy as np

import openclaw
import peers
from warm import Sayso


def sample_requests(folder: Path, per_set: int, seed: int) -> list[Any]:
    """Single-question requests from each set, leaving out those that OpenClaw refuses."""
    requests = []
    for path in sorted(folder.glob("eval/*.jsonl")):
        accepted = [
            {"state": case["state"], "questions": {"q": question}}
            for case in map(json.loads, path.read_bytes().splitlines())
            for question in case["questions"].values()
            if openclaw.encode(case["state"], question)
        ]
        requests += random.Random(seed).sample(accepted, min(per_set, len(accepted)))
    return requests


def reference_probabilities(requests: list[Any]) -> Any:
    digest = hashlib.sha256(json.dumps(requests).encode()).hexdigest()[:16]
    path = peers.WORK / f"reference-{digest}.json"
    if not path.exists():
        network = peers.transformers_f32()
        encoded = [openclaw.encode(each["state"], each["questions"]["q"]) for each in requests]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([openclaw.probabilities(network, ids) for ids in encoded]))
    return json.loads(path.read_text())


def compare(requests: list[Any], reference: Any, precision: str, kernels: str) -> bool:
    errors, clear_winners_changed = [], 0
    with Sayso("--model", openclaw.PRESET, "--precision", precision, kernels=kernels) as sayso:
        for request, expected in zip(requests, reference, strict=True):
            ours = openclaw.answered_probabilities(sayso.decide(request)["answers"]["q"])
            errors.append(np.abs(np.subtract(ours, expected)).max())
            second, first = sorted(expected)[-2:]
            if first - second > 0.1 and np.argmax(ours) != np.argmax(expected):
                clear_winners_changed += 1
    mean, worst, close = np.mean(errors), max(errors), np.mean(np.less_equal(errors, 0.05))
    if precision == "exact":
        met = worst <= 0.001
    else:
        met = mean <= 0.01 and close >= 0.99 and clear_winners_changed == 0
    print(
        f"| {precision} | {kernels or 'best'} | {len(errors)} | {mean:.6f} | {worst:.6f} "
        f"| {close:.1%} | {clear_winners_changed} | {'yes' if met else 'NO'} |",
        flush=True,
    )
    return bool(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with eval/*.jsonl")
    parser.add_argument("--per-set", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--precision", nargs="*", default=["exact", "fast"])
    parser.add_argument("--kernels", nargs="*", default=[""], help="values of SAYSO_KERNELS")
    arguments = parser.parse_args()
    requests = sample_requests(arguments.data, arguments.per_set, arguments.seed)
    if not requests:
        parser.error(f"no cases in {arguments.data}/eval")
    reference = reference_probabilities(requests)
    print(
        "| Precision | Kernels | Questions | Mean error | Worst | Within 0.05 "
        "| Clear winners changed | Met |\n|---|---|---:|---:|---:|---:|---:|---|"
    )
    results = [
        compare(requests, reference, precision, kernels)
        for precision in arguments.precision
        for kernels in arguments.kernels
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
