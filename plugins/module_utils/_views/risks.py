"""What goes down though no task's text says so, from what is known of TripleO's services and roles."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .._model.workflows import CONVERGE
from .document_format import RoleEntry, StepEntry, TaskEntry
from .wording import runs_unasked

BUNDLES = {
    "mysql": ("galera-bundle", "MySQL"),
    **dict.fromkeys(
        ("rabbitmq", "oslo_messaging_rpc", "oslo_messaging_notify"), ("rabbitmq-bundle", "RabbitMQ")
    ),
    "redis": ("redis-bundle", "Redis"),
    "haproxy": ("haproxy-bundle", "HAProxy"),
    "ovn_dbs": ("ovn-dbs-bundle", "OVN's databases"),
    "cinder_volume": ("openstack-cinder-volume", "cinder-volume"),
    "cinder_backup": ("openstack-cinder-backup", "cinder-backup"),
    "manila_share": ("openstack-manila-share", "manila-share"),
}
"""The services that Pacemaker runs in a role that has it, each with its resource and its usual name."""
_CONTAINERS = ("containers", "each is replaced if its image or its configuration has changed")
_RESTARTERS = {
    "container_registry": ("docker", "it restarts with its containers if its package or its settings change"),
    "tripleo_ovs_upgrade": ("Open vSwitch", "it restarts if its package is replaced"),
    "tripleo_ha_wrapper": ("Pacemaker's bundles", "each restarts if its configuration has changed"),
    **dict.fromkeys(("paunch", "tripleo_container_manage"), _CONTAINERS),
    **dict.fromkeys(
        ("tripleo_ceph_run_ansible", "tripleo_run_cephadm"), ("Ceph's daemons", "each restarts in turn")
    ),
    "puppet": ("services that Puppet manages", "each restarts if its configuration has changed"),
}
"""By the name of a role, a module or a command that applies something."""
_PACKAGES = ("services whose packages change", "a package may restart its service, as Open vSwitch's may")
_APPLIES = re.compile(r"\b(paunch|puppet)\b[^\n|;]* apply\b")


@dataclass
class Risk:
    what: str
    why: str
    tasks: dict[str, TaskEntry | None] = field(default_factory=dict)
    """By stage, the first that may do it. The operator's own converge has no task in the plan."""


def usual_name(target: str) -> str:
    return next((name for resource, name in BUNDLES.values() if resource == target), target)


def named_bundles(services: Sequence[str], steps: Sequence[StepEntry]) -> dict[str, str]:
    """By resource, its service. Some can run without Pacemaker, so a task must name the resource."""
    text = repr(steps) if set(services) & BUNDLES.keys() else ""
    found = ((BUNDLES[it][0], it) for it in reversed(services) if it in BUNDLES)
    return {resource: service for resource, service in found if resource in text}


def role_of(task: TaskEntry) -> str:
    return str(task["arguments"].get("name", "")) if task["module"].endswith("_role") else ""


def risks_of(task: TaskEntry) -> Iterator[tuple[str, str]]:
    script = str(task["free_form"] or task["arguments"].get("cmd", ""))
    names = [role_of(task) or task["module"].rpartition(".")[2], *_APPLIES.findall(script)]
    yield from filter(None, (_RESTARTERS.get(name.replace("-", "_")) for name in names))
    if {"verb": "update", "kind": "package", "target": "*"} in task["effects"]:
        yield _PACKAGES


def risks(role: RoleEntry) -> list[Risk]:
    found: dict[str, Risk] = {}

    def add(stage: str, task: TaskEntry | None, what: str, why: str) -> None:
        found.setdefault(what, Risk(what, why)).tasks.setdefault(stage, task)

    known = {outage["target"] for outage in role["outages"]}
    unnamed = [BUNDLES[it][1] for it in role["services"] if it in BUNDLES and BUNDLES[it][0] not in known]
    for step in role["steps"]:
        for task in (task for task in step["tasks"] if runs_unasked(task) and False not in task["when"]):
            for what, why in risks_of(task):
                add(step["id"], task, what, why)
            if any((it["verb"], it["kind"]) == ("stop", "cluster") for it in task["effects"]):
                for name in unnamed:
                    add(step["id"], task, name, "it stops with Pacemaker, if Pacemaker runs it")
    if CONVERGE in role["stages"]:
        add(CONVERGE, None, *_CONTAINERS)
    return list(found.values())
