"""The lab as its operator and its users see it."""

import contextlib
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
import testinfra

RUN_EXAMPLE = Path(__file__).parents[1] / "run-example"
FOLDER = Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"])
IMAGE = "11111111-1111-1111-1111-111111111111"


class Cloud:
    controllers = ("nova-ctl1", "nova-ctl2")
    computes = ("nova-cmp1", "nova-cmp2", "nova-cmp3", "nova-cmp4")
    cell = "nova-cell2"
    folder = FOLDER

    @staticmethod
    def host(name):
        return testinfra.get_host(f"podman://{name}")

    def shell(self, name, script):
        return self.host(name).check_output(script)

    def api(self, method, path, body=None):
        client = "python3 /opt/lab/client.py call %s %s %s"
        return json.loads(self.host("nova-infra").check_output(client, method, path, json.dumps(body)))

    def compute_services(self):
        return {s["host"]: s for s in self.api("GET", "/os-services?binary=nova-compute")["services"]}

    def server(self, server_id):
        return self.api("GET", f"/servers/{server_id}")["server"]

    def boot(self, name, host):
        server = {"name": name, "host": host, "flavorRef": "1", "imageRef": IMAGE, "networks": "none"}
        server_id = self.api("POST", "/servers", {"server": server})["server"]["id"]
        self.wait(lambda: self.server(server_id)["status"] == "ACTIVE")
        return server_id

    def rebuild(self, server_id):
        self.api("POST", f"/servers/{server_id}/action", {"rebuild": {"imageRef": IMAGE}})

    def log(self, name, service):
        return self.host(name).file(f"/var/log/nova/nova-{service}.log").content_string

    def _beside_nova(self, name):
        if name in self.controllers:
            return ""
        return "docker exec nova_conductor" if name == self.cell else "podman exec nova_compute"

    def release(self, name):
        return self.shell(name, f"{self._beside_nova(name)} readlink /opt/nova/current")

    def pins_logged(self, name):
        """What nova says that its pin is, at each start."""
        log = self.log(name, "compute" if name in self.computes else "conductor")
        return re.findall(r"upgrade_levels.compute += (\S+)", log)

    def sql(self, database, statement):
        return self.host("nova-infra").check_output("mariadb -N %s -e %s", database, statement)

    @staticmethod
    def wait(condition, seconds=300):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            time.sleep(1)

    def start(self, name, *arguments):
        """Starts a playbook, whose output goes to NAME.log."""
        with (FOLDER / f"{name}.log").open("w") as log:
            return subprocess.Popen(
                [RUN_EXAMPLE, *arguments], stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT
            )

    def run(self, name, *arguments, succeeds=True):
        status = self.start(name, *arguments).wait()
        output = (FOLDER / f"{name}.log").read_text()
        assert (status == 0) == succeeds, output[-6000:]
        return output

    @staticmethod
    def kill(playbook):
        """As a power cut would: Ansible's workers have sessions of their own, and outlive their parent."""
        family = [playbook.pid]
        for pid in family:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGSTOP)
            children = subprocess.run(["pgrep", "--parent", str(pid)], capture_output=True, text=True)
            family += map(int, children.stdout.split())
        for pid in family:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        playbook.wait()


@pytest.fixture(scope="session")
def cloud():
    return Cloud()
