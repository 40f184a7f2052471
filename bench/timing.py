"""Times rivals in turn, so that a change in the machine's speed reaches them all."""

import platform
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping

ROUNDS = 3
RUNS_A_ROUND = 3
# Lets the last rival's threads stop spinning.
PAUSE_SECONDS = 0.2


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def medians(rivals: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(ROUNDS):
        for name, action in rivals.items():
            time.sleep(PAUSE_SECONDS)
            action()
            times[name] += [milliseconds(action) for _ in range(RUNS_A_ROUND)]
    return {name: statistics.median(runs) for name, runs in times.items()}


def processor() -> str:
    lines = subprocess.check_output(["lscpu"], text=True).splitlines()
    fields = {key.strip(): value.strip() for key, _, value in (row.partition(":") for row in lines)}
    return f"{fields.get('Model name', platform.machine())}, family {fields.get('CPU family')}"
