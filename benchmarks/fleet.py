"""A large site against one a tenth of its size: the plan, pre-flight, and a run with recorded actions.

Usage: python benchmarks/fleet.py [--computes SMALL LARGE]

Exits 1 if a target is missed. Needs the TripleO trees in ../shared.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from _measure import UPSTEP, Cost, judge, run
from support import folders, layouts
from support.cores import VENVS
from support.folder_traces import install_stand_ins, recorder_settings
from support.traces import RECORDER

BATCH = 25
"""What Train gives the Compute role."""
SLACK = 1.2
PLAN_MEBIBYTES = 476
"""500 MB."""
WORK = {"name": "Update the packages", "command": "/bin/false"}
STAND_IN = {"ansible_connection": "stand_in", "ansible_python_interpreter": sys.executable}
PYTHON = VENVS / "oldest/bin/python"
"""That of ansible-core 2.16, which tripleo-ansible needs."""
FIRST_BATCH = "PLAY [1/"


@dataclass(frozen=True)
class Site:
    work: Path
    size: int

    @property
    def folder(self) -> Path:
        return self.work / "folder"

    @property
    def computes(self) -> list[str]:
        return [f"overcloud-novacompute-{number}" for number in range(self.size)]

    @property
    def environment(self) -> dict[str, object]:
        return {**recorder_settings(self.work), "ANSIBLE_STDOUT_CALLBACK": "default"}

    def write(self) -> None:
        """The Compute role has all its services, and so all their lists of hosts."""
        folders.build(
            "train",
            self.folder,
            {"Controller": ["overcloud-controller-0"], "Compute": self.computes},
            parameters={"ControllerServices": ["OS::TripleO::Services::NovaApi"]},
            host_variables=dict.fromkeys(self.computes, STAND_IN),
        )

    def plan(self) -> Cost:
        cost = run([UPSTEP, "plan", "--config-dir", self.folder, "-i", self.folder / folders.INVENTORY])
        if self.computes[-1] not in cost.output:
            sys.exit("The plan lacks a host.")
        return cost

    def cut_down(self) -> None:
        """The real tasks would take hours. With fewer, what Upstep adds counts for more."""
        layouts.write(self.folder / "Compute/update_tasks.yaml", [{**WORK, "when": "step|int == 3"}])
        for name in ("Compute/post_update_tasks", "hiera_steps_tasks", "common_container_config_scripts"):
            layouts.write(self.folder / f"{name}.yaml", [])
        install_stand_ins(self.folder, self.work)

    def _recorded(self, *arguments: object) -> list[object]:
        options = ["-i", self.folder / folders.INVENTORY, "--limit", "Compute", "--forks", BATCH]
        return [PYTHON, RECORDER / "recorded_playbook.py", *options, *arguments]

    @property
    def update_command(self) -> list[object]:
        variables = {
            "upstep_config_dir": str(self.folder),
            "upstep_state_dir": f"{self.work}/state/{{{{ inventory_hostname }}}}",
            "upstep_report": str(self.work / "report.json"),
            "upstep_batch": BATCH,
            "upstep_converge": "none",
            # These would look at this machine.
            "upstep_drivers": "none",
            "upstep_prefetch": False,
        }
        return self._recorded("upstep.openstack.update", "-e", json.dumps(variables))

    def update(self) -> Cost:
        cost = self._run(self.update_command)
        states = [host["state"] for host in json.loads((self.work / "report.json").read_text())["hosts"]]
        if states != ["done"] * self.size:
            sys.exit("Not every host is done.")
        return cost

    def plain(self, like: Cost) -> Cost:
        """The same variables, batches and numbers of tasks, with nothing of Upstep's."""
        result = rf"^(?:ok|changed|skipping): \[{self.computes[-1]}\]"
        early, late = (
            len(re.findall(result, part, re.MULTILINE)) for part in like.output.split(FIRST_BATCH, 1)
        )
        loading = [
            {"include_vars": name, "run_once": True}
            for name in ("global_vars.yaml", "group_vars/overcloud.json")
        ]
        idle = {"command": "/bin/false"}
        plays = [
            layouts.play("Compute", [*loading, *[idle] * early], name="Pre-flight"),
            layouts.play("Compute", [WORK, *[idle] * (late - 1)], name="1/1", serial=[1, BATCH]),
        ]
        return self._run(self._recorded(layouts.write(self.folder / "plain.yaml", plays)))

    def _run(self, command: list[object]) -> Cost:
        cost = run(command, self.environment, split_at=FIRST_BATCH)
        for host in self.computes:
            trace = self.work / f"{host}.jsonl"
            if trace.read_text().count(WORK["name"]) != 1:
                sys.exit(f"{host} did not run its task once.")
            trace.unlink()
        return cost


def measure(site: Site) -> dict[str, Cost]:
    site.write()
    costs = {"plan -i": site.plan()}
    site.cut_down()
    ours = site.update()
    for prefix, cost in {"": ours, "plain ": site.plain(ours)}.items():
        if not cost.early:
            sys.exit(f"No line starts with {FIRST_BATCH}")
        costs |= {f"{prefix}pre-flight": cost.early, f"{prefix}run": cost}
    for name, cost in costs.items():
        print(
            f"  {site.size:5} computes, {name:16} {cost.seconds:7.1f} s {cost.mebibytes:5.0f} MiB", flush=True
        )
    return costs


def figures(
    small: dict[str, Cost], large: dict[str, Cost], times: float
) -> Iterator[tuple[str, float, float]]:
    limit = round(SLACK * times, 1)
    for name in ("plan -i", "pre-flight", "run"):
        label, seconds, plain = f"{name}, processor time", large[name].seconds, f"plain {name}"
        if plain in large:
            growth = large[plain].seconds / small[plain].seconds
            print(
                f"{label} as measured: {seconds / small[name].seconds:.1f}; a plain playbook's: {growth:.1f}"
            )
            if seconds > limit * small[name].seconds and growth > times:
                excess = large[plain].seconds - times * small[plain].seconds
                label, seconds = f"{label}, less Ansible's own excess of {excess:.0f} s", seconds - excess
        yield label, seconds / small[name].seconds, limit
        yield f"{name}, peak memory", large[name].mebibytes / small[name].mebibytes, limit
    yield "plan -i, MiB", large["plan -i"].mebibytes, PLAN_MEBIBYTES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--computes", nargs=2, type=int, default=[100, 1000], metavar=("SMALL", "LARGE"))
    sizes = parser.parse_args().computes
    with tempfile.TemporaryDirectory() as name:
        small, large = (measure(Site(Path(name, str(at)), size)) for at, size in enumerate(sizes))
    return judge(list(figures(small, large, sizes[1] / sizes[0])))


if __name__ == "__main__":
    sys.exit(main())
