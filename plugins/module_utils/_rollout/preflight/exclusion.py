"""The hosts that nothing may touch: those that the site excludes, and the dead ones."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from ..._base.errors import UpstepError
from ..._model.settings import LEAVE_OUT
from ..variables import Variables

GROUP = "excluded_overcloud"
EXCLUDED = "excluded"


def excluded_hosts(blacklist: Iterable[str], groups: Mapping[str, Sequence[str]]) -> list[str]:
    """The blacklist has short names. Queens' inventory has addresses, each in a group of the host's name."""
    names = {name.partition(".")[0].lower() for name in blacklist}
    by_group = {
        host for name, hosts in groups.items() if name.lower() in names or name == GROUP for host in hosts
    }
    listed = {name.lower() for name in blacklist} | {name for name in names if not name.isdecimal()}
    return [
        "".join(host)
        for host in groups["all"]
        if host in by_group or {host.lower(), host.partition(".")[0].lower()} & listed
    ]


def dead_hosts(variables: Variables) -> list[str]:
    names = variables.read(LEAVE_OUT)
    if unknown := [name for name in names if name not in variables.values["groups"]["all"]]:
        raise UpstepError(
            f"upstep_leave_out has {unknown[0]}, which is no host.", fix="Name it as the inventory does."
        )
    return names


def untouchable(blacklist: Iterable[str], variables: Variables) -> list[str]:
    excluded = excluded_hosts(blacklist, variables.values["groups"])
    return list(dict.fromkeys([*excluded, *dead_hosts(variables)]))
