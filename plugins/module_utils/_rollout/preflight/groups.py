"""The groups that TripleO's inventory has, and those that the tasks need."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ..._base.errors import UpstepError
from ..._model.manifest import MemberEntry, NeedEntry
from ..tags import Selection
from ..variables import Variables
from . import exclusion

Groups = Mapping[str, Sequence[str]]
_GROUP_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def service_hosts(fleet: Iterable[MemberEntry], members: Groups) -> dict[str, list[str]]:
    hosts: dict[str, list[str]] = {}
    for member in fleet:
        for service in member["services"]:
            hosts.setdefault(service, []).extend(members[member["name"]])
    return {service: list(dict.fromkeys(names)) for service, names in hosts.items()}


def supplied_groups(
    fleet: Sequence[MemberEntry], members: Groups, existing: Groups, excluded: Sequence[str]
) -> dict[str, list[str]]:
    """The hosts that Upstep adds to each group. Of these, only the excluded hosts' may be empty."""
    everyone = [host for member in fleet for host in members[member["name"]]]
    wanted = {**service_hosts(fleet, members), "overcloud": everyone, "allovercloud": everyone}
    lacking = {
        name: hosts
        for name, hosts in wanted.items()
        if hosts and name not in existing and _GROUP_NAME.fullmatch(name)
    }
    return {**lacking, exclusion.GROUP: list(excluded)}


def lacking_groups(
    needs: Iterable[NeedEntry],
    groups: Groups,
    variables: Variables,
    provided: Collection[str],
    selection: Selection,
) -> Iterator[UpstepError]:
    """``variables`` are those of a host that would run the tasks."""
    for need in needs:
        name = need["name"]
        if (
            need["kind"] != "group"
            or name in provided
            or (name in groups and (groups[name] or not need["with_hosts"]))
        ):
            continue
        for user in need["users"]:
            if selection.selects(user["tags"]) and variables.holds(user["when"]) is not False:
                yield UpstepError(
                    f"A task reads the group {name} ({user['origin']}), and the inventory has no host in it.",
                    fix="Add the group. If the task is never reached here, list it in upstep_provided.",
                )
                break
