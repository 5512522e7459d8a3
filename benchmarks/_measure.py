"""What the benchmarks share. A cost is a whole process's processor time, its children's included."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# The benchmarks use the tests' helpers.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

UPSTEP, ANSIBLE_PLAYBOOK = (Path(sys.executable).with_name(name) for name in ("upstep", "ansible-playbook"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    output: str


def run(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as log:
        words = [str(word) for word in command]
        variables = {**os.environ, **(environment or {})}
        with subprocess.Popen(
            words, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        log.seek(0)
        output = log.read()
    if status:
        sys.exit(f"{command[0]} failed:\n{output[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def least(commands: Mapping[str, Sequence[object]], *, rounds: int) -> dict[str, Cost]:
    """Each command's quickest round. Rounds are interleaved, so that a slow spell falls on all alike."""
    results = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    costs = {
        name: min((found[name] for found in results), key=lambda cost: cost.seconds) for name in commands
    }
    for name, cost in costs.items():
        print(f"  {name:8} {cost.seconds:6.2f} s {cost.mebibytes:5.0f} MiB")
    return costs


def judge(figures: Sequence[tuple[str, float, float]]) -> int:
    """Print each figure with its upper limit, and give the exit status."""
    for label, figure, limit in figures:
        print(f"{label}: {round(figure, 2):g} (at most {limit}){'' if figure <= limit else ' MISSED'}")
    return int(any(figure > limit for _, figure, limit in figures))
