"""Each host's variables as pre-flight will see them, before any group is added or any folder entered."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.inventory.group import Group
from ansible.inventory.host import Host

from ...module_utils._base.errors import UpstepError
from ...module_utils._model.settings_types import PREFIX
from ...module_utils._rollout.variables import Variables
from .as_written import check_extra_vars, check_id


def foresee(
    variables: Variables, hosts: Sequence[str], groups: Mapping[str, Sequence[str]], folder: str, task: Any
) -> dict[str, Variables]:
    check_extra_vars()
    hostvars = variables.values["hostvars"]
    inventory, manager, loader = hostvars._inventory, hostvars._variable_manager, hostvars._loader
    added = _by_host(groups, inventory)
    basedir = loader.get_basedir()
    try:
        # Ansible warns of TripleO's own `serial`, and quotes the lines around it, which may hold a secret.
        with redirect_stderr(io.StringIO()):
            # Those of the play and of -e, which beat the inventory's.
            common = manager.get_vars(play=task.get_play() if task else None, task=task)
            common["groups"] = {**groups, **variables.values["groups"]}
            if folder:
                loader.set_basedir(str(Path(folder).expanduser().absolute()))

            def values_of(host: Any) -> dict[str, Any]:
                double = Host(host.name)
                double.vars, double.groups = host.vars, [*host.groups, *added.get(host.name, ())]
                return {**manager.get_vars(host=double), **common}

            found = {name: values_of(inventory.get_host(name)) for name in hosts}
            if "localhost" not in found:
                of_all = values_of(Host("any host"))
                found["localhost"] = {
                    name: value
                    for name, value in values_of(inventory.get_host("localhost")).items()
                    if not (str(name).startswith(PREFIX) and name in of_all and of_all[name] == value)
                }
    except AnsibleError as error:
        # The rest of the message quotes the file, which may hold a secret.
        reason = str(error).partition("\n")[0]
        raise UpstepError(
            f"Ansible cannot read the hosts' variables: {reason}",
            fix="Correct the file. For a vault, set ANSIBLE_VAULT_PASSWORD_FILE.",
        ) from None
    finally:
        loader.set_basedir(basedir)
    check_id(found.values(), loader, inventory._sources)
    return {name: variables.of_values(values) for name, values in found.items()}


def _by_host(groups: Mapping[str, Sequence[str]], inventory: Any) -> dict[str, list[Any]]:
    added: dict[str, list[Any]] = {}
    for name, hosts in groups.items():
        if (group := inventory.groups.get(name)) is None:
            group = Group(name)
            group.depth = 1
        for host in hosts:
            added.setdefault(host, []).append(group)
    return added
