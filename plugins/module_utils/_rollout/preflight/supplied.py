"""The variables and groups that TripleO's own playbooks gave the tasks. The operator's values win."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from ..._base.yaml_text import inert
from ..._model.manifest import DEFAULT_PREFIX, Manifest, RoleEntry
from ..._model.settings_types import as_flag
from ..._model.tripleo import SERVICE_VARIABLE
from ..host.model import Host
from ..state import Prospect
from ..variables import Variables, plain
from .groups import service_hosts

_SKIPPED = {"changed": False, "skipped": True, "skip_reason": "Its step has not come yet"}


def _sees_beyond_its_text(role: RoleEntry) -> bool:
    return any(task["kind"] == "include" for step in role["steps"].values() for task in step["tasks"])


def _may_read(manifest: Manifest, *words: str) -> bool:
    names = (name for role in manifest["roles"] for name in role["mentioned"])
    return any(map(_sees_beyond_its_text, manifest["roles"])) or any(
        word in name for name in names for word in words
    )


def bootstrap_nodes(
    manifest: Manifest, members: Mapping[str, list[str]], hostvars: Mapping[str, Any]
) -> list[str]:
    """Of each role, the hosts that the operator has marked; failing that, the first by name not ruled out."""
    # Looking at every host's variables is slow.
    matters = manifest["workflow"] == "fast_forward" or _may_read(manifest, "bootstrap")
    nodes = []
    for hosts in members.values():
        marks = {name: hostvars[name].get("is_bootstrap_node") if matters else None for name in hosts}
        chosen = [name for name, mark in marks.items() if as_flag(mark)]
        nodes += chosen or sorted(name for name, mark in marks.items() if mark is None)[:1]
    return nodes


def supplied_variables(run: Prospect, host: Host, variables: Variables) -> dict[str, Any]:
    role, bootstrap = run.role(host.role), run.settings.bootstrap
    services = service_hosts(run.manifest["fleet"], run.settings.members)
    ours: dict[str, Any] = {
        "tripleo_role_name": role["name"],
        "is_bootstrap_node": host.name in bootstrap,
        "enabled_services": [service for service, hosts in services.items() if hosts],
        "upstep_role_services": role["services"],
        **role["supplied"],
        **dict.fromkeys(role["skipped_results"], _SKIPPED),
        **role["secrets"],
    }
    names = list(role["mentioned"])
    if _sees_beyond_its_text(role):
        names += [f"{service}_short_bootstrap_node_name" for service in services]
    # A folder's variables have these already, and each name costs a look at another host's variables.
    lacking = [name for name in names if name in role["overridden"] or name not in variables.values]
    for found in filter(None, map(SERVICE_VARIABLE.fullmatch, lacking)):
        hosts = services.get(found["service"])
        if hosts is not None and found["kind"] == "short_node_names":
            ours[found[0]] = run.short_names(
                role["name"], found["service"], partial(_short_names, hosts, role, variables)
            )
        elif hosts:
            marked = [name for name in bootstrap if name in hosts]
            ours[found[0]] = _short_name(min(marked or hosts), role, variables)
    supplied = {**inert(ours), **role["variables"]}
    return {
        DEFAULT_PREFIX + name if name in role["overridden"] else name: value
        for name, value in supplied.items()
        if name in role["overridden"] or name not in variables.values
    }


def _short_names(hosts: list[str], role: RoleEntry, variables: Variables) -> list[str]:
    return [_short_name(name, role, variables) for name in hosts]


def _short_name(host: str, role: RoleEntry, variables: Variables) -> str:
    """Tasks compare it with the host's own name, and where the inventory's differs no host would match."""
    if "hostname" in role["mentioned"]:
        theirs = variables.values["hostvars"][host]
        if theirs.get("ansible_connection") != "local" and (
            name := theirs.get("ansible_facts", {}).get("hostname")
        ):
            return str(plain(name))
    return host.partition(".")[0]
