"""A Train site in containers, and an undercloud's Ansible settings. lab/README.md says what is real."""

import json
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from . import folders
from .containers import SITE_HOST, Lab, containers, run
from .cores import VENVS, program
from .faults import Running

HERE = Path(__file__).parents[1] / "site"
TRIPLEO = VENVS / "tripleo"
# A host takes minutes, so the two Computes go together.
SIDE_BY_SIDE = {"upstep_canary": 0, "upstep_batch": {"Compute": 2}}
HOST_VARIABLES = {**SITE_HOST, "lab_units": ["openvswitch"]}

# The first three come from inside the running container; the last is whether systemd watches that container.
RUNNING = """
for file in package/month config/month image; do curl -fsS http://127.0.0.1:8080/$file; done
rpm -q lab-web
podman inspect --format '{{.ImageName}}' lab_web
systemctl is-active tripleo_lab_web
monitor=$(podman inspect --format '{{.State.ConmonPid}}' lab_web)
[ "$(systemctl show --value -p MainPID tripleo_lab_web)" = "$monitor" ]
"""
EVERYTHING = """
podman inspect --format '{{.Id}} {{.State.StartedAt}}' lab_web
podman images --quiet
rpm -qa
find /etc /var/lib/upstep /var/lib/config-data /var/lib/container-* /var/lib/tripleo-config /var/log/lab-web \
  -type f -printf '%p %T@\\n' 2>/dev/null | sort
"""


def assert_runs(site, host, month):
    expected = [*[str(month)] * 3, f"lab-web-{month}-1.noarch", f"127.0.0.1:8787/web:{month}", "active"]
    assert site.lab.shell(host, RUNNING).splitlines() == expected, host


def by_name(report):
    return {host["name"]: host for host in report["hosts"]}


def states(site, report):
    return [by_name(report)[host]["state"] for host in site.lab.hosts]


def settings(*, mended):
    """What points Ansible at tripleo-ansible."""
    home = TRIPLEO / ("mended" if mended else "published")
    return {
        "ANSIBLE_ROLES_PATH": str(home / "roles"),
        "ANSIBLE_LIBRARY": str(home / "plugins/modules"),
        "ANSIBLE_MODULE_UTILS": str(home / "plugins/module_utils"),
        "ANSIBLE_ACTION_PLUGINS": str(home / "plugins/action"),
        "ANSIBLE_FILTER_PLUGINS": str(home / "plugins/filter"),
        "PYTHONPATH": str(TRIPLEO / "python"),
    }


@dataclass(frozen=True)
class Site:
    core: str
    lab: Lab
    work: Path
    undercloud: Lab

    @property
    def controller(self):
        return self.lab.hosts[0]

    @property
    def computes(self):
        return self.lab.hosts[1:]

    def on_each_host(self, script):
        return {host: self.lab.shell(host, script) for host in self.lab.hosts}

    def prepare(self, month, fault=""):
        """Publish a month's packages and images, and download its configuration."""
        self.on_each_host(f"/opt/lab/publish {month} {fault}")
        scripts = self.work / "scripts"
        (scripts / "common").mkdir(parents=True, exist_ok=True)
        shutil.copy(TRIPLEO / "templates/common/container-puppet.sh", scripts / "common")
        connections = {}
        for path in (*self.lab.inventory.glob("lab-*.yml"), *self.undercloud.inventory.glob("lab-*.yml")):
            connections |= yaml.safe_load(path.read_text())["all"]["hosts"]
        connections["undercloud"] = connections.pop(self.undercloud.hosts[0])
        return folders.build(
            "train",
            self.work / f"month-{month}{fault}",
            {"Controller": [self.controller], "Compute": self.computes},
            overlays=[HERE / "overlay", scripts],
            environments=["environment.yaml"],
            parameters={
                "LabMonth": str(month),
                "ContainerLabWebImage": f"127.0.0.1:8787/web:{month}",
                "ContainerLabWebConfigImage": f"127.0.0.1:8787/config:{month}",
            },
            host_variables=connections,
            already_run=False,
        )

    def _arguments(self, folder, playbook, variables):
        given = {"upstep_config_dir": str(folder), **variables}
        return [
            "-i",
            str(folder / folders.INVENTORY),
            f"upstep.openstack.{playbook}",
            "-e",
            json.dumps(given),
        ]

    def start(self, folder, playbook, **variables):
        """In the background."""
        argv = ["ansible-playbook", *self._arguments(folder, playbook, variables)]
        return Running(self.work / "run", argv, self.core, settings(mended=self.core == "newest"))

    def update(self, folder, *options, playbook="update", mended=None, **variables):
        """The finished command, and its report if it got as far as the hosts."""
        report = self.work / "report.json"
        report.unlink(missing_ok=True)
        given = {**({} if options else SIDE_BY_SIDE), "upstep_report": str(report), **variables}
        command = [program(self.core, "ansible-playbook"), *self._arguments(folder, playbook, given)]
        env = settings(mended=self.core == "newest" if mended is None else mended)
        done = run(*command, *options, env=env, check=False)
        print(done.stdout)
        return done, json.loads(report.read_text()) if report.exists() else None

    def upstep(self, *arguments):
        """The command, in the work folder, with no setting of Ansible's."""
        command = ["env", "-C", self.work, program(self.core, "upstep"), *arguments]
        done = run(*command, env={"PYTHONPATH": TRIPLEO / "python"}, check=False)
        print(done.stdout)
        report = self.work / "upstep-report.json"
        return done, json.loads(report.read_text()) if report.exists() else None


@contextmanager
def deployed(core, work):
    """In month 0."""
    with (
        containers(work, count=3, **HOST_VARIABLES) as lab,
        containers(
            work / "undercloud", lab_connection="ssh", lab_network=f"{lab.hosts[0]}-under"
        ) as undercloud,
    ):
        site = Site(core, lab, work, undercloud)
        site.on_each_host("/opt/lab/deploy")
        yield site
