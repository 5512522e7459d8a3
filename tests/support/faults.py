"""Five hosts in containers, and runs of a template on them that a test can disturb."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from support.containers import Lab, run
from support.cores import program
from support.fleet import Result

TEMPLATE = Path(__file__).parents[1] / "faults/widget.yaml"
STEPS = [f"upgrade_tasks step {number}" for number in range(4)]
_VARIABLES = {
    "upstep_services": [str(TEMPLATE)],
    "upstep_health_settle": 1,
    "upstep_gather_subset": "!all,!min",
    "upstep_reconnect_timeout": 5,
}
_LOOK = """
cat /srv/log | xargs
cat /srv/state/* 2>/dev/null | xargs
systemctl is-active widgetd dormant | xargs
ls -A /var/lib/upstep | xargs
"""


@dataclass
class Site:
    """The canary goes first. The victim and its peer follow, in a batch or a window of two."""

    lab: Lab
    folder: Path
    core: str
    mode: str
    started: list = field(default_factory=list)

    def __post_init__(self):
        self.hosts = self.lab.hosts
        pids = run("podman", "inspect", "--format={{.State.Pid}}", *self.hosts).stdout.split()
        self._pids = dict(zip(self.hosts, pids, strict=True))
        self.canary, self.victim = self.hosts[:2]
        # In a window, the fourth may start as soon as the victim's peer has finished.
        self.later = self.hosts[3:] if self.mode == "batch" else self.hosts[4:]

    def shell(self, host, script):
        """These tests look at hosts all the time, and `podman exec` costs twenty times as much."""
        return run("nsenter", "--all", "--target", self._pids[host], "sh", "-ec", script).stdout.strip()

    def reset(self):
        for host in self.hosts:
            self.shell(
                host,
                "rm -rf /srv/faults /srv/state; find /var/lib/upstep -mindepth 1 -delete; "
                "mkdir /srv/faults /srv/state; : >/srv/log; "
                "systemctl reset-failed; systemctl start ssh widgetd",
            )

    def look(self, host):
        """What is really so on a host."""
        log, files, units, state_folder = self.shell(host, f"echo .; {_LOOK}echo .").splitlines()[1:-1]
        return {
            "begun": [STEPS[int(number)] for number in log.split()],
            "left_stopped": [] if units.startswith("active") else ["widgetd"],
            "state": (files, units, state_folder),
        }

    def locked(self):
        return [host for host in self.hosts if "lock" in self.look(host)["state"][2].split()]

    def start(self, playbook="upgrade", *, command=None, folder="run", how=(), **variables):
        """`how` has options for Running."""
        report = str(self.folder / folder / "upstep-report.json")
        extra = json.dumps({**_VARIABLES, f"upstep_{self.mode}": 2, "upstep_report": report, **variables})
        argv = [
            "ansible-playbook",
            "-i",
            str(self.lab.inventory),
            f"upstep.openstack.{playbook}",
            "-e",
            extra,
        ]
        self.started.append(
            Running(self.folder / folder, shlex.split(command) if command else argv, self.core, **dict(how))
        )
        return self.started[-1]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Running:
    """An ansible-playbook in the background, with its output and its report in `folder`."""

    def __init__(self, folder, argv, core, environment=(), *, cwd=None, through_tee=False):
        folder.mkdir(exist_ok=True)
        self.log, self.report = folder / "output", folder / "upstep-report.json"
        if self.log.exists():  # Kept for whoever looks into a failure.
            self.log.rename(folder / f"output.{time.monotonic_ns()}")
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                [program(core, argv[0]), *argv[1:]],
                cwd=cwd or folder,
                env={
                    **os.environ,
                    "ANSIBLE_PIPELINING": "true",
                    "ANSIBLE_FORCE_COLOR": "false",
                    "PYTHONUNBUFFERED": "1",
                    **dict(environment),
                },
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if through_tee else output,
                stderr=subprocess.STDOUT,
                preexec_fn=partial(_join_job, 0),
            )
            if through_tee:
                with self.process.stdout as pipe:
                    joining = partial(_join_job, self.process.pid)
                    self._tee = subprocess.Popen(["tee"], stdin=pipe, stdout=output, preexec_fn=joining)

    def signal_the_job(self, number):
        """As a terminal does: the workers, their ssh and the pipe's reader get it too."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, number)

    @property
    def workers(self):
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(child) for children in lists for child in children.read_text().split()]

    @property
    def tasks_ended(self):
        return len(re.findall(r"^(?:ok|changed|skipping|included): ", self.log.read_text(), re.M))

    def kill(self):
        """kill -9 spares the workers, as it would at night. They get the time to end their tasks."""
        self.process.send_signal(signal.SIGSTOP)
        workers = self.workers
        self.process.kill()
        self.process.wait()
        with suppress(AssertionError):
            wait_until(lambda: not any(map(_is_alive, workers)), seconds=15)
        for worker in filter(_is_alive, workers):
            os.kill(worker, signal.SIGKILL)

    def result(self, succeeds):
        status, output = self.process.wait(timeout=1200), self.log.read_text()
        assert (status == 0) == succeeds, output
        assert "Traceback" not in output, output
        return Result(status, output, json.loads(self.report.read_text()) if self.report.exists() else None)


def _join_job(leader):
    """As a job in a shell's foreground. One in its background inherits a deafness to Ctrl-C."""
    os.setpgid(0, leader)
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def _is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
