"""The variables and groups that TripleO's own playbooks gave the tasks. The operator's values win."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.module_utils.parsing.convert_bool import boolean

from ...module_utils._plan.variables import SERVICE_VARIABLE
from ...module_utils._render.manifest_format import DEFAULT_PREFIX, RoleEntry
from ...module_utils._render.yaml_text import inert
from .groups import service_hosts, supplied_groups
from .state import Run
from .variables import Variables, plain

_SKIPPED = {"changed": False, "skipped": True, "skip_reason": "Its step has not come yet"}


def bootstrap_nodes(members: list[str], hostvars: Mapping[str, Any]) -> list[str]:
    """The hosts that the operator has marked; failing that, the first by name that is not ruled out."""
    marks = {name: hostvars[name].get("is_bootstrap_node") for name in members}
    chosen = [name for name, mark in marks.items() if boolean(mark, strict=False)]
    return chosen or sorted(name for name, mark in marks.items() if mark is None)[:1]


def sees_beyond_its_text(role: RoleEntry) -> bool:
    return any(task["includes"] for step in role["steps"].values() for task in step["tasks"])


def missing_groups(run: Run, existing: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The groups to add to each host, if the tasks may look at groups."""
    roles = run.manifest["roles"]
    if not run.settings.config_dir and not any(
        {"groups", "group_names"} & set(role["mentioned"]) or sees_beyond_its_text(role) for role in roles
    ):
        return []
    settings = run.settings
    by_host: dict[str, list[str]] = {}
    for group, hosts in supplied_groups(
        run.manifest["fleet"], settings.members, existing, settings.excluded
    ).items():
        for host in hosts:
            by_host.setdefault(host, []).append(group)
    return [{"name": host, "groups": groups} for host, groups in by_host.items()]


def supplied_variables(
    run: Run, role: RoleEntry, variables: Variables, *, is_bootstrap: bool
) -> dict[str, Any]:
    services = service_hosts(run.manifest["fleet"], run.settings.members)
    ours: dict[str, Any] = {
        "tripleo_role_name": role["name"],
        "is_bootstrap_node": is_bootstrap,
        "enabled_services": [service for service, hosts in services.items() if hosts],
        "upstep_role_services": role["services"],
        "upstep_plan_pins": [pin["value"] for pin in role["pins"]],
        **dict.fromkeys(role["skipped_results"], _SKIPPED),
        **role["secrets"],
    }
    names = list(role["mentioned"])
    if sees_beyond_its_text(role):
        names += [f"{service}_short_bootstrap_node_name" for service in services]
    for found in filter(None, map(SERVICE_VARIABLE.fullmatch, names)):
        hosts = services.get(found["service"])
        if hosts is not None and found["kind"] == "short_node_names":
            ours[found[0]] = [_short_name(host, role, variables) for host in hosts]
        elif hosts:
            marked = [host for host in hosts if host in run.load("bootstrap")]
            ours[found[0]] = _short_name(min(marked or hosts), role, variables)
    supplied = {**inert(ours), **role["variables"]}
    return {
        DEFAULT_PREFIX + name if name in role["overridden"] else name: value
        for name, value in supplied.items()
        if name in role["overridden"] or name not in variables.values
    }


def _short_name(host: str, role: RoleEntry, variables: Variables) -> str:
    """Tasks compare it with the host's own name, and where the inventory's differs no host would match."""
    if "hostname" in role["mentioned"]:
        theirs = variables.values["hostvars"][host]
        if theirs.get("ansible_connection") != "local" and (
            name := theirs.get("ansible_facts", {}).get("hostname")
        ):
            return str(plain(name))
    return host.partition(".")[0]
