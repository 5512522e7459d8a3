"""Names that TripleO and its tasks give a meaning, which the compiler and a run must read alike."""

from __future__ import annotations

import re

MODULE_FACTS = ("getent_", "services", "packages")
SERVICE_VARIABLE = re.compile(r"(?P<service>\w+?)_(?P<kind>short_bootstrap_node_name|short_node_names)")
CLUSTERED = re.compile(
    r"pacemaker|mysql|mariadb|galera|postgresql|mongodb|redis|etcd|ovn_dbs"
    r"|rabbitmq|qdr|oslo_messaging_(rpc|notify)|nova_conductor"
)


def needs_quorum(service: str) -> bool:
    """Conductors are interchangeable, and hold no vote."""
    name = service.replace("-", "_")
    return name == "ceph_mon" or (name != "nova_conductor" and bool(CLUSTERED.fullmatch(name)))


def other_spellings(role: str) -> list[str]:
    """TripleO changed its roles' hyphens to underscores in Ussuri."""
    return [name for name in (role.replace("-", "_"), role.replace("_", "-")) if name != role]
