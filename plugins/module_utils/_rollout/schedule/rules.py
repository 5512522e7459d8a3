"""What the plan and the operator's files mean for the schedule, the same in a run and in its preview."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ..._base.errors import UpstepError
from ..._model.drivers import ENTRY_POINTS, own_drivers
from ..._model.manifest import Manifest, RoleEntry
from ..._model.tripleo import needs_quorum
from ..controller import Controller
from ..host.model import Host
from ..preflight.groups import service_hosts
from .across_hosts import Search
from .groups import Group, Quorum, Rules, by_role, quorum_breaches

_IN_A_TURN = [name for name in ENTRY_POINTS if name not in ("preflight", "prefetch")]


def rules_of(
    manifest: Manifest, members: Mapping[str, Sequence[str]], hosts: Iterable[Host], controller: Controller
) -> dict[str, Rules]:
    services, rules = service_hosts(manifest["fleet"], members), {}
    for name, own in by_role(hosts).items():
        role = next(role for role in manifest["roles"] if role["name"] == name)
        clusters = [service for service in role["services"] if needs_quorum(service)]
        search = Search(controller.role_folder, manifest["config_dir"])
        rules[name] = Rules(
            allows_failures=not role["control_plane"],
            quorums=tuple(Quorum(service, frozenset(services[service])) for service in clusters),
            batch_tasks_size=role["upgrade_batch_size"],
            needs_batches=next(_reasons_for_batches(role, own, search), "") if own[0].options.window else "",
        )
    return rules


def _reasons_for_batches(role: RoleEntry, hosts: Sequence[Host], search: Search) -> Iterator[str]:
    """From all that a turn runs: the plan, what it includes, the hooks and the site's drivers."""
    yield from filter(None, [role["needs_batches"]])
    for name, task in role["includes"].items():
        yield from search.in_task(name, task)
    for path in dict.fromkeys(path for host in hosts for path in host.options.hooks.values()):
        yield from search.in_file(Path(path))
    for driver in dict.fromkeys(driver for host in hosts for driver in host.drivers):
        for entry_point in () if driver.name in own_drivers() else filter(driver.has, _IN_A_TURN):
            yield from search.in_role(driver.folder, entry_point)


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
