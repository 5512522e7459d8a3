"""The hosts of the molecule scenario `faults`, and runs of its template that a test can disturb."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from support.containers import run
from support.fleet import Result

TEMPLATE = Path(__file__).parents[2] / "molecule/faults/widget.yaml"
HOSTS = [f"upstep-faults-{number}" for number in range(1, 6)]
BATCHES = [HOSTS[:1], HOSTS[1:3], HOSTS[3:]]
STEPS = [f"upgrade_tasks step {number}" for number in range(4)]
_VARIABLES = {"upstep_services": [str(TEMPLATE)], "upstep_batch": 2, "upstep_health_settle": 2}
_LOOK = """
cat /srv/log | xargs
cat /srv/state/* 2>/dev/null | xargs
systemctl is-active widgetd dormant | xargs
ls -A /var/lib/upstep | xargs
"""


def shell(host, script):
    return run("podman", "exec", host, "sh", "-ec", script).stdout


def reset(host):
    shell(
        host,
        "rm -rf /srv/faults /srv/state; find /var/lib/upstep -mindepth 1 -delete; "
        "mkdir /srv/faults /srv/state; : >/srv/log; systemctl reset-failed; systemctl start ssh widgetd",
    )


def look(host):
    """What is really so on a host."""
    log, files, units, state_folder = shell(host, _LOOK).splitlines()
    return {
        "begun": [STEPS[int(number)] for number in log.split()],
        "left_stopped": [] if units.startswith("active") else ["widgetd"],
        "state": (files, units, state_folder),
    }


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def command(playbook="upgrade", **variables):
    inventory = Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "inventory")
    extra = json.dumps({**_VARIABLES, **variables})
    return ["ansible-playbook", "-i", str(inventory), f"upstep.openstack.{playbook}", "-e", extra]


class Running:
    """An ansible-playbook in the background, with its output and its report in `folder`."""

    def __init__(self, folder, argv):
        folder.mkdir(exist_ok=True)
        self.log, self.report = folder / "output", folder / "upstep-report.json"
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                shlex.split(argv) if isinstance(argv, str) else argv,
                cwd=folder,
                env={**os.environ, "ANSIBLE_PIPELINING": "true", "ANSIBLE_FORCE_COLOR": "false"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    @property
    def tasks_begun(self):
        return len(re.findall(r"^TASK \[", self.log.read_text(), re.M))

    def kill(self):
        """kill -9 spares the workers, as it would at night. They get the time to end their tasks."""
        pid = self.process.pid
        self.process.send_signal(signal.SIGSTOP)
        workers = [
            int(child)
            for children in Path(f"/proc/{pid}/task").glob("*/children")
            for child in children.read_text().split()
        ]
        self.process.kill()
        self.process.wait()
        with suppress(AssertionError):
            wait_until(lambda: not any(map(_is_alive, workers)), seconds=15)
        for worker in filter(_is_alive, workers):
            os.kill(worker, signal.SIGKILL)

    def result(self, succeeds):
        status, output = self.process.wait(timeout=600), self.log.read_text()
        assert (status == 0) == succeeds, output
        assert "Traceback" not in output, output
        return Result(status, output, json.loads(self.report.read_text()) if self.report.exists() else None)


def _is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
