"""Have Ansible read an inventory, with its own configuration, plugins and vault password file."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ansible import template
from ansible.inventory.data import InventoryData
from ansible.parsing.dataloader import DataLoader

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.secrets import map_strings
from ...module_utils._rollout.variables import Variables
from .collection_loader import start_collection_loader
from .templating import templater, trusted


def read_inventory(sources: Sequence[str], *, limit: str | None, overrides: Mapping[str, str]) -> Variables:
    """What a play on all its hosts would see."""
    listing = _listing(sources, None)
    groups = _groups(listing)
    # A limit chooses hosts, and leaves the groups whole.
    chosen = _groups(_listing(sources, limit))["all"] if limit else groups["all"]
    given = map_strings(listing["_meta"]["hostvars"], trusted)
    hostvars = {
        host: {**given.get(host, {}), **overrides, "inventory_hostname": host, "groups": groups}
        for host in groups["all"]
    }
    start_collection_loader()
    values = {"groups": groups, "hostvars": hostvars, "ansible_play_hosts_all": chosen}
    return Variables(values, templater(template.Templar(DataLoader(), variables=values)))


def _listing(sources: Sequence[str], limit: str | None) -> dict[str, Any]:
    folders = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    command = [shutil.which("ansible-inventory", path=folders) or "ansible-inventory", "--list"]
    # From 2.22 on, what Ansible displays has its vaulted values masked and is no longer JSON.
    command += ["--output=/dev/stdout"]
    command += [f"--inventory={source}" for source in sources] + ([f"--limit={limit}"] if limit else [])
    # By default, Ansible takes a source that it cannot read for an empty one.
    strict = {"ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true", "ANSIBLE_VERBOSITY": "0"}
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=os.environ | strict
        )
        done.check_returncode()
        return dict(json.loads(done.stdout))
    except (OSError, ValueError, subprocess.CalledProcessError):
        raise UpstepError(
            f"Ansible cannot list the hosts of {', '.join(sources)}.",
            fix="Check the path and --limit. For a vault, set ANSIBLE_VAULT_PASSWORD_FILE.",
        ) from None


def _groups(listing: Mapping[str, Any]) -> dict[str, list[str]]:
    """Each group's hosts, its children's included, in Ansible's order."""
    inventory = InventoryData()
    for name, group in listing.items():
        if name != "_meta":
            inventory.add_group(name)
            for child in group.get("children", ()):
                inventory.add_child(name, inventory.add_group(child))
            for host in group.get("hosts", ()):
                inventory.add_host(host, name)
    return dict(inventory.get_groups_dict())
