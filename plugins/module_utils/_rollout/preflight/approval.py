"""The end of pre-flight: what is wrong with the run as a whole, and its schedule."""

from __future__ import annotations

from ..controller import Controller
from ..schedule.groups import by_role, schedule
from ..schedule.rules import notes, quorum_refusals, rules_of
from ..state import Approval, Run
from ..variables import Variables
from ..wording import grouped
from . import refusals
from .sameness import stale_hosts


def approval_of(run: Run, variables: Variables, controller: Controller) -> Approval:
    variables, hosts = variables.agreeing(run.settings.agreed), run.hosts()
    busy = [host for host in hosts if host.pending]
    problems = grouped((host.name, str(it)) for host in busy for it in refusals.unguarded_storage(run, host))
    problems += grouped((name, str(error)) for name, error in stale_hosts(run.settings, hosts))
    problems += map(str, refusals.for_twins(hosts))
    for role, members in by_role(hosts).items():
        if its_busy := [host for host in members if host.pending]:
            all_seen = all(host.surveyed for host in members)
            found = [*(refusals.for_role(run, members, variables) if all_seen else ())]
            found += refusals.for_controller(run, its_busy, controller)
            problems += [f"Role {role}: {error}" for error in found]
    rules = rules_of(run.manifest, run.settings.members, busy, controller)
    groups, warnings = schedule(busy, rules), list(notes(rules).values())
    problems += map(str, () if run.settings.validating else quorum_refusals(groups))
    if (most := max((group.limit for group in groups), default=0)) > controller.forks:
        warnings.append(
            f"{most} hosts go at once, and Ansible has {controller.forks} forks. Add --forks {most}."
        )
    return Approval(problems, groups, warnings)
