import json
import shutil
from pathlib import Path

import pytest
from support.awx_document import PROJECT
from support.awx_jobs import Controller
from support.containers import ENVIRONMENT, LAB, Lab, run

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a user's copy of the example project."""
    folder = tmp_path_factory.mktemp("awx")
    project = folder / "project"
    shutil.copytree(PROJECT, project)
    shutil.copytree(HERE / "site", project, dirs_exist_ok=True)
    shutil.copytree(PROJECT.parent / "services", project / "tripleo-heat-templates/services")
    shutil.copy(HERE / "hosts.yml", project / "inventory")
    (folder / "meeting").mkdir()
    return folder


@pytest.fixture(scope="module")
def lab(folder):
    lab, variables = Lab([], HERE / "hosts.yml"), {"lab_dir": str(folder)}
    try:
        lab.playbook(LAB / "create.yml", variables=variables)
        yield lab
    finally:
        lab.playbook(LAB / "destroy.yml", variables=variables)


@pytest.fixture(scope="module")
def awx(folder, lab):
    # AWX reads an inventory source with this command. The key comes from a credential, through ssh-agent.
    sources = ("-i", folder / "project/inventory", "-i", folder / "inventory")
    run("ansible-inventory", *sources, "--list", "--export", "--output", folder / "inventory.json")
    inventory = json.loads((folder / "inventory.json").read_text())
    for variables in inventory["_meta"]["hostvars"].values():
        del variables["ansible_ssh_private_key_file"], variables["ansible_ssh_common_args"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONTAINERS_CONF", ENVIRONMENT["CONTAINERS_CONF"])
        yield Controller(folder / "project", inventory, (folder / "id_ed25519").read_text(), "upstep-awx")
