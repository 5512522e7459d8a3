"""A snapshot against `rpm -qa` and checksums, and the controller's memory for a fleet of such hosts.

Usage: python benchmarks/snapshot.py [--hosts N]

Exits 1 if a target is missed. Needs podman.
"""

from __future__ import annotations

import argparse
import base64
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from _measure import judge
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look.camera import Camera
from support.containers import SITE_HOST, containers
from support.fleet import traced
from support.in_process import InProcess

PACKAGES, FILES, CHANGED_FILES, ROUNDS = 1000, 5000, 500, 7
MEBIBYTES = 286
"""300 MB."""
MARK, START = "the-runs-token", "upstep-output\n"
INSTALL = f"""
{{ printf 'Name: many\\nVersion: %s\\nRelease: 1\\nSummary: s\\nLicense: MIT\\nBuildArch: noarch\\n' $version
  printf '%%description\\n'
  for n in $(seq {PACKAGES}); do
    printf '%%package %s\\nSummary: s\\n%%description %s\\n%%files %s\\n' $n $n $n
  done
}} >/tmp/many.spec
rpmbuild --quiet -bb --define "_rpmdir /tmp/$version" /tmp/many.spec
rpm --quiet -U /tmp/$version/noarch/*.rpm
"""
FILL = f"""
mkdir -p /var/lib/config-data/many /srv/state && cd /var/lib/config-data/many
head -c $((({FILES} - $(find /etc .. -type f | wc -l)) * 4096)) /dev/urandom | split -a 4 -b 4096
"""
PLAIN = "rpm -qa; find /etc /var/lib/config-data -type f -print0 | xargs -0 sha256sum"
# Timed on the host, since podman's own start would flatter the ratio.
TIMED = 'began=$(date +%s%N); "$@"; echo $(($(date +%s%N) - began)) >&2'


def on_a_host(folder: Path) -> tuple[dict[str, float], dict[str, str]]:
    """The quickest seconds of each operation, and its answer. The update changes every package."""
    seconds: dict[str, float] = {}
    answers: dict[str, str] = {}
    with containers(folder, **SITE_HOST) as lab:
        (host,) = lab.hosts

        def execute(argv: list[str], stdin: str) -> dict[str, str]:
            result = lab.executor(host)(["sh", "-c", TIMED, "-", *argv], stdin)
            took = int(result["stderr"].split()[-1]) / 1e9
            seconds[argv[2]], answers[argv[2]] = min(took, seconds.get(argv[2], took)), result["stdout"]
            return result

        camera = Camera(execute, "/srv/state")
        lab.shell(host, f"/opt/lab/deploy; version=1; {INSTALL}{FILL}")
        for _ in range(ROUNDS):
            camera.take_first(MARK, folder="")
            execute(["sh", "-s", "plain"], PLAIN)
        edit = f"for file in $(ls | head -{CHANGED_FILES}); do echo >>$file; done"
        lab.shell(host, f"version=2; {INSTALL}cd /var/lib/config-data/many; {edit}")
        for _ in range(ROUNDS):
            camera.take_last(MARK)
            execute(["sh", "-s", "plain"], PLAIN)
    return seconds, answers


class Replaying(InProcess):
    """Every host gives the real one's snapshots."""

    answers: dict[str, str]

    def shell(self, host: str, argv: list[str], stdin: str) -> dict[str, object]:
        if argv[2] not in ("first", "last"):
            return super().shell(host, argv, stdin)
        text = base64.b64decode(self.answers[argv[2]].partition(START)[2]).decode()
        text = text.replace(MARK, argv[5].rpartition("\t")[2])
        return {"rc": 0, "stdout": START + base64.b64encode(text.encode()).decode()}


def peak_mebibytes(folder: Path, answers: dict[str, str], hosts: int) -> float:
    os.chdir(folder)
    fleet = Replaying(folder, pytest.MonkeyPatch())
    fleet.answers = answers
    fleet.inventory(Compute=[f"compute-{number}" for number in range(hosts)])
    fleet.roles(Compute={"update_tasks": [traced("update", 1)]})
    # The peak is read before this process, as the operator, loads the report.
    peaks = []
    fleet.on_end = lambda: peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    done = fleet.run(playbook="upstep.openstack.update", upstep_batch=50, upstep_health_settle=0)
    if [len(host["changes"]["packages"]) for host in done.report["hosts"]] != [PACKAGES] * hosts:
        sys.exit("The report lacks changes.")
    return peaks[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hosts", type=int, default=1000)
    hosts = parser.parse_args().hosts
    subprocess.run([Path(__file__).parents[1] / "lab/site/build.sh"], check=True)
    with tempfile.TemporaryDirectory() as name:
        seconds, answers = on_a_host(Path(name, "lab"))
        print("  " + ", ".join(f"{name} {took:.2f} s" for name, took in seconds.items()))
        peak = peak_mebibytes(Path(name), answers, hosts)
    ratios = [(f"The {it} snapshot", seconds[it] / seconds["plain"], 3) for it in ("first", "last")]
    return judge([*ratios, (f"The controller for {hosts} hosts, MiB", peak, MEBIBYTES)])


if __name__ == "__main__":
    sys.exit(main())
