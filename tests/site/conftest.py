"""A Train site in containers, and an undercloud's Ansible settings. docs/development.md says what is real."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from support import folders
from support.containers import LAB, Lab, run
from support.cores import CORES, VENVS, program

HERE = Path(__file__).parent
TRIPLEO = VENVS / "tripleo"
ROLES = {"Controller": ["site-controller-0"], "Compute": ["site-compute-0", "site-compute-1"]}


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

    def on_each_host(self, script):
        return {host: self.lab.shell(host, script) for host in self.lab.hosts}

    def prepare(self, month):
        """Publish a month's packages and images, and download its configuration."""
        self.on_each_host(f"/opt/lab/publish {month}")
        scripts = self.work / "scripts"
        (scripts / "common").mkdir(parents=True, exist_ok=True)
        shutil.copy(TRIPLEO / "templates/common/container-puppet.sh", scripts / "common")
        connections = {"undercloud": {"ansible_python_interpreter": str(program(self.core, "python"))}}
        for path in (self.work / "inventory").iterdir():
            connections |= yaml.safe_load(path.read_text())["all"]["hosts"]
        return folders.build(
            "train",
            self.work / f"month-{month}",
            ROLES,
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

    def update(self, folder, *, mended=None, **variables):
        """The finished command, and its report if it got as far as the hosts."""
        report = self.work / "report.json"
        report.unlink(missing_ok=True)
        given = {"upstep_config_dir": str(folder), "upstep_report": str(report), **variables}
        command = [program(self.core, "ansible-playbook"), "-i", folder / folders.INVENTORY]
        env = settings(mended=self.core == "newest" if mended is None else mended)
        done = run(*command, "upstep.openstack.update", "-e", json.dumps(given), env=env, check=False)
        print(done.stdout)
        return done, json.loads(report.read_text()) if report.exists() else None


@pytest.fixture(scope="module", params=CORES)
def site(request, tmp_path_factory):
    """Deployed in month 0."""
    work = tmp_path_factory.mktemp(request.param)
    lab = Lab([host for hosts in ROLES.values() for host in hosts], HERE / "hosts.yml")
    try:
        lab.playbook(LAB / "create.yml", variables={"lab_dir": str(work)})
        site = Site(request.param, lab, work)
        site.on_each_host("/opt/lab/deploy")
        yield site
    finally:
        lab.playbook(LAB / "destroy.yml", variables={"lab_dir": str(work)})
