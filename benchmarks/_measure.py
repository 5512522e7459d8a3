"""What the benchmarks share. A cost is a whole process's processor time, its children's included."""

from __future__ import annotations

import os
import subprocess
import sys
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
    early: Cost | None = None
    """The part before the line that was asked for."""


def run(
    command: Sequence[object], environment: Mapping[str, object] | None = None, *, split_at: str = ""
) -> Cost:
    variables = {name: str(value) for name, value in {**os.environ, **(environment or {})}.items()}
    lines, early = list[str](), None
    with subprocess.Popen(
        [str(word) for word in command],
        env=variables | ({"PYTHONUNBUFFERED": "1"} if split_at else {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        for line in process.stdout or ():
            if split_at and not early and line.startswith(split_at):
                early = _so_far(process.pid, "".join(lines))
            lines.append(line)
        _, status, usage = os.wait4(process.pid, 0)
    output = "".join(lines)
    if status:
        sys.exit(f"{command[0]} failed:\n{output[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output, early)


def _so_far(pid: int, output: str) -> Cost:
    # After the name: user and system time, then those of the children that have ended.
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return Cost(sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak) / 1024, output)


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
