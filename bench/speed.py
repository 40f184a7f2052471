"""Times the DeBERTa preset beside ONNX Runtime and OpenVINO, on the same threads."""

import argparse
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import openclaw
import peers
import timing
import workloads
from warm import PROGRAM, Sayso


def peer_call(network: openclaw.Network, request: Any) -> Callable[[], Any]:
    """A peer's time leaves out tokenizing. Ours includes that, the JSON and the pipe."""
    encoded = [openclaw.encode(request["state"], each) for each in request["questions"].values()]
    return lambda: [openclaw.probabilities(network, sequences) for sequences in encoded]


def largest_error(found: list[list[float]], expected: list[list[float]]) -> float:
    return float(np.abs(np.concatenate(found) - np.concatenate(expected)).max())


def compare_warm(requests: dict[str, Any], threads: int) -> None:
    onnx_runtime = peers.onnx_runtime(threads)
    open_vino, precision = peers.open_vino(threads)
    flags = ["--model", openclaw.PRESET, "--threads", str(threads)]
    print(
        f"| Request | Tokens | ONNX Runtime f32 | OpenVINO {precision} | `fast` | `exact` "
        "| `fast`, to the faster peer | `exact`, to ONNX Runtime | `fast` differs by |\n"
        "|---|---:|---:|---:|---:|---:|---:|---:|---:|"
    )
    with Sayso(*flags) as fast, Sayso(*flags, "--precision", "exact") as exact:
        for name, request in requests.items():
            rivals: dict[str, Callable[[], Any]] = {
                "onnx": peer_call(onnx_runtime, request),
                "vino": peer_call(open_vino, request),
                "fast": partial(fast.decide, request),
                "exact": partial(exact.decide, request),
            }
            answers = fast.decide(request)["answers"].values()
            ours = [openclaw.answered_probabilities(answer) for answer in answers]
            ms = timing.medians(rivals)
            print(
                f"| {name} | {sum(workloads.lengths(request))} | "
                + " | ".join(f"{each:.1f}" for each in ms.values())
                + f" | {min(ms['onnx'], ms['vino']) / ms['fast']:.2f}x"
                f" | {ms['onnx'] / ms['exact']:.2f}x"
                f" | {largest_error(ours, rivals['onnx']()):.3f} |",
                flush=True,
            )


def compare_avx2(requests: dict[str, Any], threads: int) -> None:
    """ONNX Runtime cannot be held to an instruction set, and so is left out."""
    os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX2"
    open_vino, _ = peers.open_vino(threads, INFERENCE_PRECISION_HINT="f32")
    print("| Request | OpenVINO f32 | `fast` | Ratio |\n|---|---:|---:|---:|")
    with Sayso("--model", openclaw.PRESET, "--threads", str(threads), kernels="avx2") as fast:
        for name, request in requests.items():
            ms = timing.medians(
                {"vino": peer_call(open_vino, request), "fast": partial(fast.decide, request)}
            )
            print(
                f"| {name} | {ms['vino']:.1f} | {ms['fast']:.1f} | {ms['vino'] / ms['fast']:.2f}x |"
            )


def compare_auto(name: str, requests: list[Any], threads: int) -> None:
    """Each request is timed once, so no evidence repeats. The first one warms the rubric."""
    onnx_runtime = peers.onnx_runtime(threads)
    with Sayso("--model", "local/auto", "--threads", str(threads)) as sayso:
        theirs = [timing.milliseconds(peer_call(onnx_runtime, each)) for each in requests][1:]
        time.sleep(timing.PAUSE_SECONDS)
        ours = [timing.milliseconds(partial(sayso.decide, each)) for each in requests][1:]
    print(
        f"local/auto on {len(ours)} {name} requests: a mean of {statistics.mean(ours):.1f} ms, and "
        f"{statistics.mean(theirs):.0f} ms for ONNX Runtime with OpenClaw's mapping: "
        f"{sum(theirs) / sum(ours):.0f}x."
    )


def compare_cold(request: Any, model: str, threads: int) -> None:
    flags = ["--model", model, "--threads", str(threads)]
    body = json.dumps(request).encode()
    # GNU time starts the program afresh, so that this process's size is not counted in its peak.
    command = ["time", "-f", "%M", str(PROGRAM), "decide", *flags]
    peaks = []

    def run_once() -> None:
        done = subprocess.run(command, input=body, capture_output=True, check=True)
        peaks.append(int(done.stderr.split()[-1]) * 1024 / 1e6)

    with Sayso(*flags) as warm:
        ms = timing.medians({"warm": partial(warm.decide, request), "new": run_once})
    print(
        f"{model}: a new process answers the short request in {ms['new']:.0f} ms, "
        f"{ms['new'] - ms['warm']:.0f} ms over the warm time, in {statistics.median(peaks):.0f} MB."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="also time requests from this folder")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--avx2", action="store_true", help="compare on AVX2 alone")
    arguments = parser.parse_args()
    requests = workloads.built_in() | (
        workloads.from_data(arguments.data) if arguments.data else {}
    )
    print(f"{timing.processor()}, {arguments.threads} threads. Median milliseconds a request.\n")
    if arguments.avx2:
        compare_avx2(requests, arguments.threads)
        return
    compare_warm(requests, arguments.threads)
    print()
    compare_auto("18-option", workloads.desk_requests(), arguments.threads)
    if arguments.data:
        compare_auto(
            "massive-en", workloads.cases(arguments.data, "massive-en")[:61], arguments.threads
        )
    for model in (openclaw.PRESET, "local/auto"):
        compare_cold(workloads.triage(), model, arguments.threads)


if __name__ == "__main__":
    main()
