"""The schedule that a first run would have, for the plan."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ..._model import settings
from ..._model.manifest import Manifest
from ..._model.preview import Rollout, Rollouts
from ..._model.stages import BATCHED, ROLLING
from ..._model.workflows import CONVERGE, WORKFLOWS
from ..controller import Controller
from ..drivers import drivers_for
from ..host.model import Host
from ..host.stages import first_steps
from ..options import read_options
from ..preflight.agreement import Agreement, for_plan
from ..preflight.exclusion import untouchable
from ..preflight.foreseen import foreseen
from ..preflight.groups import lacking_groups, supplied_groups
from ..preflight.matching import hosts_of_run, members_of
from ..tags import Selection
from ..variables import Variables
from .admission import starting_order
from .groups import Group, by_role, schedule
from .rules import notes, quorum_refusals, rules_of


def rollouts(manifests: Sequence[Manifest], variables: Variables, controller: Controller) -> Rollouts:
    found = {
        (manifest["workflow"], role): rollout
        for manifest, agreement in zip(manifests, for_plan(manifests, variables, controller), strict=True)
        for role, rollout in _of_roles(manifest, agreement, controller)
    }
    # With no host at all, as when the playbook has no inventory, the whole plan is what one wants to see.
    return {
        key: rollout for key, rollout in found.items() if rollout["batches"] or "excluded" in rollout
    } or found


def _of_roles(
    manifest: Manifest, agreement: Agreement, controller: Controller
) -> Iterator[tuple[str, Rollout]]:
    variables = agreement.variables
    groups, members = variables.values["groups"], members_of(manifest, variables)
    matched, excluded = (
        hosts_of_run(manifest, members, variables),
        untouchable(manifest["excluded_hosts"], variables),
    )
    roles, hosts = {role["name"]: role for role in manifest["roles"]}, []
    for name, role in ((name, roles[role]) for name, role in matched.items() if name not in excluded):
        host = Host(
            name, role["name"], options=read_options(agreement.hosts[name], role, manifest["workflow"])
        )
        host.pending = first_steps(manifest, host)
        hosts.append(host)
    known = {**supplied_groups(manifest["fleet"], members, groups, ()), **groups}
    for role_name, (first, *_) in by_role(hosts).items():
        own = agreement.hosts[first.name]
        for error in lacking_groups(
            roles[role_name]["needs"], known, own, own.read(settings.PROVIDED), Selection()
        ):
            raise error
    rules = rules_of(manifest, members, hosts, controller)
    planned = schedule(hosts, rules)
    for error in quorum_refusals(planned):
        raise error
    order = starting_order(planned)
    refusals = foreseen(manifest, agreement, members, excluded, hosts, controller)
    for role_name, role in roles.items():
        strategies = {host.name: host.options.strategy for host in hosts if host.role == role_name}
        rollout = _rollout(order, strategies, role["strategy"])
        if strategies and WORKFLOWS[manifest["workflow"]].post_list:
            own, rolls = agreement.hosts[next(iter(strategies))], rollout["strategy"] == ROLLING
            rollout["drivers"] = [driver.name for driver in drivers_for(role, own, controller, rolls=rolls)]
            if CONVERGE in by_role(hosts)[role_name][0].options.hooks:
                rollout["converge"] = "tasks"
            elif own.read(settings.CONVERGE, role=role_name):
                rollout["converge"] = "none"
        if (budget := variables.read(settings.MAX_FAILURES)) != settings.MAX_FAILURES.default:
            rollout["max_failures"] = budget
        if left_out := [name for name in excluded if matched.get(name) == role_name]:
            rollout["excluded"] = left_out
        if note := notes(rules).get(role_name):
            rollout["note"] = note
        if refusals.get(role_name):
            rollout["refusals"] = refusals[role_name]
        yield role_name, rollout


def _rollout(
    order: Sequence[tuple[Group, list[str]]], strategies: Mapping[str, str], default: str
) -> Rollout:
    rounds: dict[str, list[tuple[Group, list[str]]]] = {}
    for group, started in order:
        if own := [name for name in started if name in strategies]:
            rounds.setdefault(group.round.name if group.round.style == BATCHED else "", []).append(
                (group, own)
            )
    main = rounds.pop("", [])
    # Lockstep hosts are one group for each step.
    turns = list({tuple(hosts): group for group, hosts in main}.items())
    turns = turns if not main or main[0][0].round.style != "lockstep" else [(tuple(strategies), main[0][0])]
    return {
        "strategy": next(iter(strategies.values()), default),
        "batches": [list(hosts) for hosts, _ in turns],
        "titles": [group.title for _, group in turns],
        "early_batches": {
            name.partition(" ")[0]: [hosts for _, hosts in cut] for name, cut in rounds.items()
        },
    }
