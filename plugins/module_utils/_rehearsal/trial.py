"""The files with which Ansible rehearses one role in one workflow."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from .._base.secrets import MARKER, map_strings
from .._base.yaml_text import dump, inert
from .._emit.playbook import files_by
from .._model.deployment import Deployment
from .._model.manifest import MANIFEST_FILE
from .._plan.model import Plan, Procedure, Role
from .._plan.syntax.arguments import PLACEHOLDER
from .host import host_of
from .steps import RehearsalWriter, stood_in

MADE_UP = "stand-in"
_ADDRESS = "192.0.2.1"
_SETTINGS = {
    "upstep_converge": "none",
    "upstep_drivers": "none",
    "upstep_prefetch": False,
    "upstep_health_settle": 0,
    "upstep_health_timeout": 5,
    "upstep_task_timeout": 60,
    "upstep_gather_subset": "!facter,!ohai",
    "ansible_become": False,
}


def host_name(role: str) -> str:
    return f"{re.sub('[^a-z0-9]+', '-', role.lower()).strip('-')[:40] or 'host'}-0"


def trial_files(
    plan: Plan,
    procedure: Procedure,
    *,
    hidden: Mapping[str, Any],
    variables: Mapping[str, Any],
    answers: Mapping[str, Any],
    real_roles: Collection[str],
) -> dict[str, str]:
    """``variables`` are those of a config-download folder, with markers for its secrets."""
    own = replace(
        procedure, role=_bare(procedure.role), stages=procedure.steps, setup=(), needs=(), site_needs=()
    )
    alone = Plan(tuple(map(_bare, plan.roles)), (own,), plan.releases)
    writer = RehearsalWriter(
        own, (), {name: _made_up(value) for name, value in hidden.items()}, stood_in(procedure, real_roles)
    )
    rendered = files_by([writer], alone, own.workflow)
    files = {name: PLACEHOLDER.sub(MADE_UP, file.text) for name, file in rendered.items()}
    manifest = json.loads(files[f"{own.workflow.name}/{MANIFEST_FILE}"])
    manifest["roles"][0]["rolling_hazards"] = []
    host = host_of(procedure)
    host["files"] |= answers.get("files", {})
    given = {**_lacking(procedure), **map_strings(dict(variables), lambda text: MARKER.sub(MADE_UP, text))}
    return {
        **files,
        f"{own.workflow.name}/{MANIFEST_FILE}": json.dumps(manifest),
        "inventory.yml": dump(_inventory(plan, procedure, {**given, **_SETTINGS})),
        "variables.yml": dump(inert(answers.get("variables", {}))),
        "host/host.json": json.dumps({**host, "answers": answers.get("commands", [])}),
    }


def _bare(role: Role) -> Role:
    return replace(role, hosts=role.name, storage=(), deployment=Deployment())


def _made_up(value: Any) -> Any:
    """Of the same shape, with nothing of the real value: a map's keys may be secret too."""
    if isinstance(value, dict):
        return {f"{MADE_UP}-{at}": _made_up(item) for at, item in enumerate(value.values())}
    if isinstance(value, list):
        return list(map(_made_up, value))
    return (
        value if isinstance(value, bool) or not value else 1 if isinstance(value, (int, float)) else MADE_UP
    )


def _lacking(procedure: Procedure) -> dict[str, Any]:
    """What TripleO's inventory has of every site's hosts and networks."""
    host = host_name(procedure.role.name)
    endings = {"_node_names": [host], "_node_ips": [_ADDRESS], "_ip": _ADDRESS, "_vip": _ADDRESS}
    endings |= {"_hostname": host, "_node_name": host}
    names = (need.name for need in procedure.needs if need.kind == "variable")
    return {name: value for name in names for ending, value in endings.items() if name.endswith(ending)}


def _inventory(plan: Plan, procedure: Procedure, variables: Mapping[str, Any]) -> dict[str, Any]:
    """Every name in it leads to the one container."""
    groups = {role.name: host_name(role.name) for role in (*plan.roles, procedure.role)}
    groups["Undercloud"] = "undercloud"
    wanted = [
        need.name for need in procedure.site_needs if need.kind == "group" and need.name != "undercloud"
    ]
    groups = dict.fromkeys(wanted, groups[procedure.role.name]) | groups
    children = {name: {"hosts": {host: None}} for name, host in groups.items()}
    return {"all": {"vars": dict(variables), "children": children}}
