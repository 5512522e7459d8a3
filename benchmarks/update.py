"""The whole update of the site lab, gate included, against its folder's own update_steps_playbook.yaml.

Usage: python benchmarks/update.py [--rounds N]

Exits 1 if Upstep is the slower. Needs podman, and the TripleO trees in ../shared.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from _measure import judge, run
from support import folders, site_lab
from support.cores import program

ROOT = Path(__file__).parents[1]
CORE = "oldest"
"""tripleo-ansible needs ansible-core 2.16."""
SETTINGS = {
    **site_lab.settings(mended=False),
    "ANSIBLE_STRATEGY_PLUGINS": site_lab.TRIPLEO / "published/plugins/strategy",
    "ANSIBLE_PIPELINING": True,
}


def update(site: site_lab.Site, month: int, *, ours: bool) -> float:
    """Seconds on the clock. On both sides the Controller goes first, and then the Computes together."""
    folder = site.prepare(month)
    # Without this, the folder's own playbook fails on any supported core.
    for path in folder.glob("*/update_tasks.yaml"):
        path.write_text(re.sub(r"(?m)^ +warn: false\n", "", path.read_text()))
    variables = {
        "upstep_config_dir": str(folder),
        "upstep_report": str(site.work / "report.json"),
        "upstep_id": f"month-{month}",
        **site_lab.SIDE_BY_SIDE,
    }
    playbook = (
        ["upstep.openstack.update", "-e", json.dumps(variables)]
        if ours
        else [folder / "update_steps_playbook.yaml", "--become", "--limit", "overcloud"]
    )
    began = time.monotonic()
    run([program(CORE, "ansible-playbook"), "-i", folder / folders.INVENTORY, *playbook], SETTINGS)
    seconds = time.monotonic() - began
    served = site.on_each_host("for it in package/month image; do curl -fsS http://127.0.0.1:8080/$it; done")
    if any(answer.split() != [str(month)] * 2 for answer in served.values()):
        sys.exit(f"Not every host runs month {month}: {served}")
    print(f"  month {month}, {'Upstep' if ours else 'TripleO'}: {seconds:.0f} s", flush=True)
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=1)
    rounds = parser.parse_args().rounds
    for script in ("build.sh", "fetch-tripleo.sh"):
        subprocess.run([ROOT / "lab/site" / script], check=True)
    with tempfile.TemporaryDirectory() as name, site_lab.deployed(CORE, Path(name)) as site:
        # The first update does more than the later ones, and does not count.
        seconds = [update(site, month, ours=month % 2 == 0) for month in range(1, 2 + 2 * rounds)][1:]
    return judge([("Upstep, against the folder's own playbook", min(seconds[::2]) / min(seconds[1::2]), 1)])


if __name__ == "__main__":
    sys.exit(main())
