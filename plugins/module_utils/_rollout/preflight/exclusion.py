"""The hosts that the site says nothing may touch."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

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
