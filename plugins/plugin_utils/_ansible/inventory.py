"""Have Ansible read an inventory, with its own configuration, plugins and vault password file.

It does so in this process, where the hosts share their groups' values. `ansible-inventory --list` copies
them for each host, and in a config-download folder they hold lists of the whole fleet.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from ansible import constants, template
from ansible.cli import CLI
from ansible.errors import AnsibleError
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.utils.path import unfrackpath
from ansible.vars.hostvars import HostVars
from ansible.vars.manager import VariableManager

from ...module_utils._base.errors import UpstepError
from ...module_utils._rollout.variables import Variables
from .collection_loader import start_collection_loader
from .reserved_names import accept_tripleos
from .templating import templater, trusted


def read_inventory(sources: Sequence[str], *, limit: str | None, overrides: Mapping[str, Any]) -> Variables:
    """What a play on all its hosts would see."""
    accept_tripleos()
    start_collection_loader()
    with _reading(sources):
        loader = _loader()
        paths = [source if "," in source else unfrackpath(source, follow=False) for source in sources]
        inventory = InventoryManager(loader, paths)
        manager = VariableManager(loader, inventory, CLI.version_info(gitinfo=False))
        manager._extra_vars = dict(overrides)
        hostvars = HostVars(inventory, manager, loader)
        # A limit chooses hosts, and leaves the groups whole.
        inventory.subset(limit)
        chosen = [host.name for host in inventory.get_hosts()]
    values = {"groups": inventory.get_groups_dict(), "hostvars": hostvars, "ansible_play_hosts_all": chosen}
    return Variables(values, templater(template.Templar(loader, variables=values)))


def read_variables(text: str, path: str) -> Variables:
    """As `-e @FILE` would."""
    start_collection_loader()
    try:
        loader = _loader()
        values = loader.load(trusted(text), file_name=str(Path(path).absolute()), show_content=False)
    except AnsibleError as error:
        reason = str(error).partition("\n")[0]
        raise UpstepError(f"Ansible cannot read {path}: {reason}", fix="Correct the file.") from None
    return Variables(values, templater(template.Templar(loader, variables=values)))


@cache
def _loader() -> Any:
    loader, vaults = DataLoader(), list(constants.DEFAULT_VAULT_IDENTITY_LIST)
    loader.set_vault_secrets(CLI.setup_vault_secrets(loader, vault_ids=vaults, auto_prompt=False))
    return loader


@contextmanager
def _reading(sources: Sequence[str]) -> Iterator[None]:
    # By default, Ansible takes a source that it cannot read for an empty one.
    constants.INVENTORY_ANY_UNPARSED_IS_FAILED = True
    try:
        # What Ansible or a plugin prints is no part of the plan.
        with redirect_stdout(sys.stderr):
            yield
    except AnsibleError as error:
        # The rest of the message quotes the file, which may hold a secret.
        reason = str(error).partition("\n")[0]
        raise UpstepError(
            f"Ansible cannot list the hosts of {', '.join(sources)}: {reason}",
            fix="Check the path and --limit. For a vault, set ANSIBLE_VAULT_PASSWORD_FILE.",
        ) from None
