"""What the plan and the operator's files mean for the schedule, the same in a run and in its preview."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ..._base.errors import UpstepError
from ..._model.manifest import Manifest, RoleEntry
from ..._model.tripleo import needs_quorum
from ..controller import Controller
from ..preflight.groups import service_hosts
from ..state import Host
from .groups import Group, Quorum, Rules, by_role, quorum_breaches

_ACROSS_HOSTS = re.compile(
    r"^[ -]*(?:ansible\.builtin\.)?(run_once|any_errors_fatal|throttle|pause|add_host):"
    r"(?! *(?i:false|no|0) *$)",
    re.MULTILINE,
)


def rules_of(
    manifest: Manifest, members: Mapping[str, Sequence[str]], hosts: Iterable[Host], controller: Controller
) -> dict[str, Rules]:
    services, rules = service_hosts(manifest["fleet"], members), {}
    for name, own in by_role(hosts).items():
        role = next(role for role in manifest["roles"] if role["name"] == name)
        clusters = [service for service in role["services"] if needs_quorum(service)]
        rules[name] = Rules(
            allows_failures=not role["control_plane"],
            quorums=tuple(Quorum(service, frozenset(services[service])) for service in clusters),
            batch_tasks_size=role["upgrade_batch_size"],
            needs_batches=next(_reasons_for_batches(role, own, controller), "")
            if own[0].options.window
            else "",
        )
    return rules


def _reasons_for_batches(role: RoleEntry, hosts: Sequence[Host], controller: Controller) -> Iterator[str]:
    """In a window each host runs on its own, where these mean something else, or end the playbook."""
    yield from filter(None, [role["needs_batches"]])
    for path in dict.fromkeys(Path(path) for host in hosts for path in host.options.hooks.values()):
        if path.is_file() and (found := _ACROSS_HOSTS.search(path.read_text(errors="replace"))):
            yield f"{path.name} uses {found[1]}"
    # TripleO itself runs its roles a host at a time, so only what would end the playbook counts there.
    for name in (need["name"] for need in role["needs"] if need["kind"] == "role"):
        folder = controller.role_folder(name)
        for path in sorted(folder.glob("tasks/**/*.y*ml")) if folder else ():
            for word in sorted(
                {*_ACROSS_HOSTS.findall(path.read_text(errors="replace"))} & {"add_host", "pause"}
            ):
                yield f"the role {name} uses {word}"


def notes(rules: Mapping[str, Rules]) -> dict[str, str]:
    """By role."""
    return {
        role: f"{role} goes in batches of the window's size, and not in a window: {own.needs_batches}."
        for role, own in rules.items()
        if own.needs_batches
    }


def quorum_refusals(groups: Iterable[Group]) -> Iterator[UpstepError]:
    for role, (group, quorum) in quorum_breaches(groups).items():
        count = len(quorum.members)
        yield UpstepError(
            f"Role {role}: {group.limit} hosts at once would break the quorum of {quorum.service}, "
            f"which needs {count // 2 + 1} of its {count} members.",
            fix=f"Keep its batch, window and canary to {quorum.spare}, "
            f"as in upstep_batch: {{{role}: {quorum.spare}}}.",
        )
