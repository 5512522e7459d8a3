"""Match a plan's roles with the inventory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..._base.errors import UpstepError
from ..._model import settings
from ..._model.manifest import Manifest, MemberEntry
from ..variables import Variables, plain


def matching(pattern: str, variables: Variables) -> list[str]:
    """The inventory's hosts that match, whatever --limit says."""
    groups = variables.values["groups"]
    if pattern.lower() == "undercloud:undercloud":
        # Ansible warns of each name that is not there, and an undercloud goes by two.
        pattern = ":".join(name for name in pattern.split(":") if name in groups or name in groups["all"])
    query = "{{ query('ansible.builtin.inventory_hostnames', pattern) }}"
    return list(
        (pattern and variables.render(query, pattern=pattern)) or ["localhost"] * (pattern == "localhost")
    )


def members_of(manifest: Manifest, variables: Variables) -> dict[str, list[str]]:
    fleet = [member["name"] for member in manifest["fleet"]]

    def members(member: MemberEntry) -> list[str]:
        pattern = member["hosts"]
        if member["name"] not in fleet:
            return matching(variables.given(settings.EXTERNAL_HOSTS) or pattern, variables)
        if pattern != member["name"]:
            return matching(variables.given(settings.HOSTS) or pattern, variables)
        return list(plain(variables.values["groups"].get(pattern, [])))

    return {member["name"]: members(member) for member in (*manifest["fleet"], *manifest["roles"])}


def hosts_of_run(
    manifest: Manifest, members: Mapping[str, Sequence[str]], variables: Variables
) -> dict[str, str]:
    """Each with its role."""
    selected = set(variables.values["ansible_play_hosts_all"])
    chosen = variables.given(settings.HOSTS)
    if chosen and any(role["from_roles_file"] for role in manifest["roles"]):
        selected &= set(matching(chosen, variables))
    hosts: dict[str, str] = {}
    for role in manifest["roles"]:
        for host in members[role["name"]]:
            if host in selected and hosts.setdefault(host, role["name"]) != role["name"]:
                raise UpstepError(
                    f"{host} is in both {hosts[host]} and {role['name']}.",
                    fix="Put each host in one role's group.",
                )
    return hosts
