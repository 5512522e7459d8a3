"""The rehearsal of Train's Compute update, against the same run on a container that is already prepared.

Usage: python benchmarks/rehearsal.py

Exits 1 if it takes more than 1.5 times as long. Needs podman, and the TripleO trees in ../shared.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from _measure import judge
from ansible_collections.upstep.openstack.plugins.module_utils._rehearsal.steps import RehearsalWriter
from ansible_collections.upstep.openstack.plugins.plugin_utils._rehearsing import containers, trials
from support import releases
from support.cli import BIN

OPTIONS = ["--role", "Compute", "--workflow", "update"]


def timed(*command: object, folder: Path) -> float:
    began = time.monotonic()
    subprocess.run(
        list(map(str, command)), cwd=folder, check=True, stdin=subprocess.DEVNULL, capture_output=True
    )
    return time.monotonic() - began


def on_a_prepared_container(work: Path) -> float:
    """As a scenario written by hand runs it: each step once, from this machine, through podman."""
    compilation = releases.compilation("train", *OPTIONS)
    with patch.object(RehearsalWriter, "_of_step", lambda _, step, tasks: tasks):
        trials.Rehearsal(compilation, {}, containers.DEFAULT_IMAGE, work).write(
            0, compilation.plan.procedures[0]
        )
    folder, name = work / "trials/0", containers.label_of(work)
    try:
        python = containers.start_host(name, "compute-0", containers.DEFAULT_IMAGE, work, folder)
        way_in = {
            "ansible_connection": "containers.podman.podman",
            "ansible_host": name,
            "ansible_python_interpreter": python,
        }
        return timed(
            BIN / "ansible-playbook",
            "-i",
            "inventory.yml",
            "update.yml",
            "-e",
            json.dumps(way_in),
            folder=folder,
        )
    finally:
        containers.remove_all(work)


def main() -> int:
    containers.fetch_image(containers.DEFAULT_IMAGE)
    with tempfile.TemporaryDirectory() as name:
        prepared = on_a_prepared_container(Path(name))
        ours = timed(BIN / "upstep", "rehearse", *releases.arguments("train"), *OPTIONS, folder=Path(name))
    print(f"  the rehearsal {ours:.0f} s, the prepared container {prepared:.0f} s")
    return judge([("A rehearsal, against the run on a prepared container", ours / prepared, 1.5)])


if __name__ == "__main__":
    sys.exit(main())
