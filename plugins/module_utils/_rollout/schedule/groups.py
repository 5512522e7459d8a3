"""The schedule as data: groups of hosts, each of which ends before the next begins."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ..._model.settings_types import amount
from ..._model.stages import LOCKSTEP, ROLLING, SINGLY
from ..host.model import Host, Round


@dataclass(frozen=True)
class Quorum:
    """A cluster that works only while most of its members do."""

    service: str
    members: frozenset[str]

    @property
    def spare(self) -> int:
        """One host may always go, so that a site with one controller can update."""
        return max(1, (len(self.members) - 1) // 2)


@dataclass(frozen=True)
class Rules:
    """What the plan says of a role."""

    allows_failures: bool = True
    quorums: tuple[Quorum, ...] = ()
    batch_tasks_size: int | None = None
    needs_batches: str = ""
    """Why its tasks cannot run in a window."""


@dataclass(frozen=True)
class Group:
    round: Round
    role: str
    hosts: tuple[str, ...]
    """In the order in which they start."""
    limit: int
    """How many may be under way. If that is all of them, they take each task together."""
    title: str
    allows_failures: bool = False
    quorums: tuple[Quorum, ...] = ()
    continues: bool = False
    """Its hosts are in the middle of their stages, so that no stop holds them."""
    is_canary: bool = False
    then_stop: str = ""
    """Why no later group starts."""

    @property
    def is_window(self) -> bool:
        return self.limit < len(self.hosts)


def schedule(hosts: Iterable[Host], rules: Mapping[str, Rules]) -> tuple[Group, ...]:
    rounds: dict[Round, list[Host]] = {}
    for host in hosts:
        for round_ in dict.fromkeys(stage.round for stage in host.pending):
            rounds.setdefault(round_, []).append(host)
    groups: list[Group] = []
    for round_ in sorted(rounds, key=lambda round_: round_.position):
        if round_.style == LOCKSTEP:
            names, roles = tuple(host.name for host in rounds[round_]), by_role(rounds[round_])
            continues = bool(groups) and groups[-1].round.style == LOCKSTEP
            groups.append(Group(round_, ", ".join(roles), names, len(names), LOCKSTEP, continues=continues))
        else:
            for role, members in by_role(rounds[round_]).items():
                groups += _cut(round_, members, rules[role])
    return tuple(groups)


def by_role(hosts: Iterable[Host]) -> dict[str, list[Host]]:
    roles: dict[str, list[Host]] = {}
    for host in hosts:
        roles.setdefault(host.role, []).append(host)
    return roles


def _cut(round_: Round, hosts: Sequence[Host], rules: Rules) -> Iterator[Group]:
    options = hosts[0].options
    rolls = options.strategy == ROLLING
    size = max(1, amount(options.window or options.batch, of=len(hosts))) if rolls else 1
    if round_.style == SINGLY:
        size = 1
    elif round_.name.startswith("upgrade_batch_tasks"):
        size = rules.batch_tasks_size or size
    slides = bool(options.window) and round_.style == ROLLING and not rules.needs_batches
    has_canary = round_.style == ROLLING and amount(options.canary, of=100) > 0
    canary = max(1, amount(options.canary, of=len(hosts))) if has_canary else 0
    blank = Group(
        round_, hosts[0].role, (), 0, "", rules.allows_failures and rolls, rules.quorums if rolls else ()
    )
    for domain, members in groupby(_in_order(hosts), lambda host: host.options.domain):
        names = tuple(host.name for host in members)
        first, rest, canary = names[:canary], names[canary:], 0
        cuts = [rest] if slides else [rest[start : start + size] for start in range(0, len(rest), size)]
        for cut in filter(None, [first, *cuts]):
            limit = len(cut) if cut is first and not options.window else min(size, len(cut))
            kind = "canary" if cut is first else f"window of {limit}" if limit < len(cut) else "batch"
            title = ", ".join(filter(None, [kind, domain]))
            yield from _within(
                replace(blank, hosts=cut, limit=limit, title=title, is_canary=cut is first), slides
            )


def _within(group: Group, slides: bool) -> Iterator[Group]:
    """A canary that is larger than the window keeps to it too."""
    step = len(group.hosts) if slides else group.limit
    for start in range(0, len(group.hosts), step):
        hosts = group.hosts[start : start + step]
        yield replace(group, hosts=hosts, limit=min(group.limit, len(hosts)))


def _in_order(hosts: Sequence[Host]) -> list[Host]:
    """A host that is half-way may have its services down, so it goes first. Otherwise, a domain at a time."""
    half_way = [host for host in hosts if host.state != "untouched"]
    domains = list(dict.fromkeys(host.options.domain for host in (*half_way, *hosts)))
    return sorted(hosts, key=lambda host: (host.state == "untouched", domains.index(host.options.domain)))


def quorum_breaches(groups: Iterable[Group]) -> dict[str, tuple[Group, Quorum]]:
    """By role: the settings that would take more of a cluster down at once than it can spare."""
    return {
        group.role: (group, quorum)
        for group in groups
        for quorum in group.quorums
        if min(group.limit, len(quorum.members.intersection(group.hosts))) > quorum.spare
    }
