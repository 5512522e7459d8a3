"""The collection as it was released with version 1 of its stored formats, taken from git."""

import subprocess
from pathlib import Path

import pytest

COMMIT = "f0db288"
_PARTS = ("galaxy.yml", "meta", "playbooks", "plugins", "roles")
WITH_FOLDERS = "2335b0f"


def released_collection(folder, commit=COMMIT):
    """The variables under which Ansible and Python find it in place of the checkout."""
    checkout = Path(__file__).resolve().parents[2]
    archive = subprocess.run(["git", "-C", checkout, "archive", commit, *_PARTS], capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs the commit {commit}, which this copy of the repository lacks")
    home = folder / "ansible_collections/upstep/openstack"
    home.mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", home], input=archive.stdout, check=True)
    return {"ANSIBLE_COLLECTIONS_PATH": str(folder), "PYTHONPATH": str(folder)}
