"""A window against Ansible's `serial`, on hosts of uneven speed. Here the cost is time on the clock.

Usage: python benchmarks/window.py [--seconds TIME]

Exits 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import heapq
import json
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from _measure import ANSIBLE_PLAYBOOK, judge, run
from support.fleet import Fleet

HOSTS, SIZE, SLOWER = 40, 5, 4
WORK = {"name": "Work", "command": "sleep {{ seconds }}"}


def ideal(durations: Sequence[float]) -> float:
    """The hosts in their order, each starting the instant that a place is free."""
    places = [0.0] * SIZE
    for seconds in durations:
        heapq.heapreplace(places, places[0] + seconds)
    return max(places)


def clock_time(*arguments: object) -> float:
    began = time.monotonic()
    output = run([ANSIBLE_PLAYBOOK, "-i", "inventory.yml", *arguments]).output
    if output.count("changed: [") != HOSTS:
        sys.exit(f"Not every host ran its task:\n{output[-2000:]}")
    return time.monotonic() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=10, help="what a quick host's task takes")
    quick = parser.parse_args().seconds
    durations = [quick * (SLOWER if number % SIZE == 0 else 1) for number in range(HOSTS)]
    os.environ["ANSIBLE_PIPELINING"] = "true"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        fleet = Fleet(Path(folder))
        fleet.inventory(nodes={f"host-{number}": {"seconds": it} for number, it in enumerate(durations)})
        fleet.template(upgrade_tasks=[{**WORK, "when": "step|int == 1"}])
        play = {"hosts": "nodes", "gather_facts": False, "serial": SIZE, "tasks": [WORK]}
        plain = clock_time(fleet.write("plain.yml", [play]))
        # The plain playbook has no canary either.
        extra = json.dumps({**fleet.variables, "upstep_window": SIZE, "upstep_canary": 0})
        window = clock_time("upstep.openstack.upgrade", "-e", extra)
    print(f"  serial {plain:.0f} s, window {window:.0f} s, ideal {ideal(durations):.0f} s")
    return judge(
        [
            (f"a window of {SIZE}, against serial: {SIZE}", window / plain, 0.65),
            ("that window, against the ideal schedule", window / ideal(durations), 1.25),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
