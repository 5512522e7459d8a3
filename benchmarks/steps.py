"""What the step files cost to run, against TripleO's two layouts. Exits 1 if a target is missed.

Usage: python benchmarks/steps.py [--hosts N]

The tasks are the Compute role's upgrade_tasks in ../shared/corpus. On both sides every action becomes
`debug`, and every condition that is not on the step becomes one that holds. Each figure is the processor
time (user and system) of one ansible-playbook process with its workers.
"""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import yaml
from _measure import ANSIBLE_PLAYBOOK, Cost, judge, run
from support import layouts, releases

ROLE, KEY, STEPS = "Compute", "upgrade_tasks", range(6)
TARGETS = {"queens": 0.2, "train": 1.0}
Task = dict[str, Any]


def selection(task: Task) -> Task:
    """What decides whether a task or block runs."""
    when = [
        clause if isinstance(clause, bool) or re.search(r"\bstep\b", clause) else "holds"
        for clause in layouts.clauses(task)
    ]
    return {"when": when, "tags": task.get("tags", [])}


def harmless(tasks: list[Task]) -> list[Task]:
    return layouts.map_tasks(
        tasks, lambda task: {"debug": {"msg": "STEP {{ step }}"}, **selection(task)}, selection
    )


def tripleo_plays(release: str, folder: Path) -> list[Task]:
    tasks = harmless(releases.heat_lists(release, ROLE)[KEY])
    if release == "queens":
        return layouts.looped(folder, ROLE, KEY, layouts.queens_order(tasks), STEPS)
    return layouts.split(folder, ROLE, KEY, tasks, STEPS)


def our_plays(release: str, folder: Path) -> list[Task]:
    (playbook,) = releases.render(release, folder, "--role", ROLE, "--workflow", "upgrade")
    manifest = releases.manifest(playbook)
    includes = []
    for number in STEPS:
        if step := manifest["roles"][0]["steps"].get(f"{KEY} step {number}"):
            path = folder / "upgrade" / step["file"]
            (block,) = yaml.safe_load(path.read_text())
            includes.append(
                {"include_tasks": layouts.write(path, [{**block, "block": harmless(block["block"])}])}
            )
    return [layouts.play(ROLE, includes)]


def cost_of(plays: list[Task], folder: Path, hosts: int) -> Cost:
    variables = {"ansible_connection": "local", "tripleo_role_name": ROLE, "holds": True}
    group = {"hosts": {f"compute-{number}": {} for number in range(hosts)}, "vars": variables}
    inventory = layouts.write(folder / "inventory.yml", {ROLE: group})
    playbook = layouts.write(folder / "play.yml", plays)
    return run([ANSIBLE_PLAYBOOK, "-i", inventory, playbook])


def ratio(release: str, folder: Path, hosts: int) -> float:
    ours = cost_of(our_plays(release, folder / "ours"), folder, hosts)
    theirs = cost_of(tripleo_plays(release, folder / "theirs"), folder, hosts)
    our_tasks, their_tasks = (Counter(re.findall(r'"STEP (\d)"', cost.output)) for cost in (ours, theirs))
    if not our_tasks or our_tasks != their_tasks:
        sys.exit(f"{release}: the two ran different tasks: {our_tasks} and {their_tasks}")
    print(
        f"  {release}: {our_tasks.total()} tasks run on {hosts} hosts; Upstep {ours.seconds:.1f} s, "
        f"TripleO's layout {theirs.seconds:.1f} s",
        flush=True,
    )
    return ours.seconds / theirs.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hosts", type=int, default=10)
    hosts = parser.parse_args().hosts
    if not releases.CORPUS.is_dir():
        print("Skipped: it needs the TripleO trees in ../shared/corpus.")
        return 0
    with tempfile.TemporaryDirectory() as folder:
        ratios = {release: ratio(release, Path(folder, release), hosts) for release in TARGETS}
    return judge([(f"time, against the layout of {name}", ratios[name], TARGETS[name]) for name in TARGETS])


if __name__ == "__main__":
    sys.exit(main())
