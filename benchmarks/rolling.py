"""The price of safety: Upstep's own tasks on a host, and the processor time that a host costs.

Usage: python benchmarks/rolling.py [--large HOSTS]

Exits 1 if a target is missed. The first part needs the containers of `make setup-lab`.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from _measure import ANSIBLE_PLAYBOOK, judge, run
from support.containers import containers
from support.fleet import Fleet, service, traced

UNITS = ["one", "two", "three"]
STEPS = (0, 1, 3, 5)
SMALL = 100


def own_tasks(folder: Path) -> tuple[str, float, float]:
    """With default settings. At -vvv, Ansible names the host in each line about its connection."""
    stop = {"name": "THEIRS", "when": "step|int == 1", "service": "name={{ item }} state=stopped"}
    tasks = [{**stop, "loop": UNITS}, *(traced("THEIRS", step) for step in STEPS)]
    template = Fleet(folder).write("widget.yaml", service(upgrade_tasks=tasks))
    with containers(folder, lab_connection="ssh", lab_units=UNITS) as lab:
        output = lab.playbook("upstep.openstack.upgrade", "-vvv", variables={"upstep_services": template})
    reaching = [
        task.partition("]")[0]
        for task in re.split(r"^TASK \[", output.stdout, flags=re.MULTILINE)[1:]
        if "SSH: EXEC" in task and "THEIRS" not in task.partition("]")[0]
    ]
    print("".join(f"  {name}\n" for name in reaching), end="")
    label = f"tasks of ours that reach a host, with {len(STEPS)} steps and {len(UNITS)} restarted units"
    return label, len(reaching), 15 + len(STEPS) + 2 * len(UNITS)


def seconds_per_host(folder: Path, hosts: int) -> float:
    """In batches of 1, which is the default and the costliest."""
    fleet = Fleet(folder)
    fleet.inventory(nodes=[f"host-{number}" for number in range(hosts)])
    fleet.template(upgrade_tasks=[traced("stop", 1), traced("start", 3)])
    extra = json.dumps({**fleet.variables, "upstep_report": str(folder / "report.json")})
    options = ["-i", folder / "inventory.yml", "-e", extra]
    cost = run([ANSIBLE_PLAYBOOK, "upstep.openstack.upgrade", *options])
    if cost.output.count('"msg": "TRACE') != 2 * hosts:
        sys.exit(f"Not every task ran:\n{cost.output[-2000:]}")
    print(
        f"  {hosts} local hosts, with no facts: "
        f"{cost.seconds / hosts:.2f} s a host, {len(cost.output.splitlines()) / hosts:.0f} lines a host",
        flush=True,
    )
    return cost.seconds / hosts


def large_against_small(folder: Path, hosts: int) -> float:
    """Small fleets run for as long as the large one, so that a slow spell falls on both alike."""
    small = list[float]()
    with ThreadPoolExecutor(1) as beside:
        large = beside.submit(seconds_per_host, folder / "large", hosts)
        while not (small and large.done()):
            small.append(seconds_per_host(folder / f"small-{len(small)}", SMALL))
    return large.result() / mean(small)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--large", type=int, default=1000, help="the size of the large fleet")
    size = parser.parse_args().large
    os.environ["ANSIBLE_PIPELINING"] = "true"
    with tempfile.TemporaryDirectory() as name:
        os.chdir(folder := Path(name))
        tasks = own_tasks(folder)
        growth = large_against_small(folder, size)
    return judge([tasks, (f"processor time a host, {size} hosts against {SMALL}", growth, 1.3)])


if __name__ == "__main__":
    sys.exit(main())
