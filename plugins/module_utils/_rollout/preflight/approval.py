"""The end of pre-flight: refuse the run with all its problems at once, or fix its schedule."""

from __future__ import annotations

from collections.abc import Sequence

from ..._base.errors import UpstepError
from ..controller import Controller
from ..schedule.groups import by_role, schedule
from ..schedule.rules import notes, quorum_refusals, rules_of
from ..state import Host, Run
from ..variables import Variables
from ..wording import grouped
from . import refusals
from .sameness import stale_hosts


def approve(run: Run, variables: Variables, controller: Controller) -> None:
    variables = variables.agreeing(run.settings.agreed)
    hosts, reached = run.hosts(), set(variables.values["ansible_play_batch"])
    # A check with run_once that fails takes the other hosts out of the play too.
    failed_together = any(host.problems for host in hosts)
    for host in hosts:
        if host.name not in reached and not (failed_together and host.surveyed):
            host.state = "unreachable"
            host.problems = ["It cannot be reached.\n  Fix: Bring it back, or leave it out with --limit."]
            run.save(host)
        elif host.pending and (unguarded := list(map(str, refusals.unguarded_storage(run, host)))):
            host.problems += unguarded
            run.save(host)
    problems = grouped((host.name, problem) for host in hosts for problem in host.problems)
    problems += grouped((name, str(error)) for name, error in stale_hosts(run, hosts))
    for role, members in by_role(hosts).items():
        if busy := [host for host in members if host.pending]:
            found = [
                *(
                    refusals.for_role(run, members, variables)
                    if all(host.surveyed for host in members)
                    else ()
                ),
                *refusals.for_controller(run, busy, controller),
            ]
            problems += [f"Role {role}: {error}" for error in found]
    fix_schedule(run, hosts, controller, problems)


def fix_schedule(
    run: Run, hosts: Sequence[Host], controller: Controller, problems: Sequence[str] = ()
) -> None:
    busy = [host for host in hosts if host.pending]
    rules = rules_of(run.manifest, run.settings.members, busy, controller)
    groups = schedule(busy, rules)
    if problems := [*problems, *map(str, () if run.settings.validating else quorum_refusals(groups))]:
        raise UpstepError("\n".join(["Pre-flight refuses the run. No host was changed.", *problems]))
    warnings = list(notes(rules).values())
    if (most := max((group.limit for group in groups), default=0)) > controller.forks:
        warnings.append(
            f"{most} hosts go at once, and Ansible has {controller.forks} forks. Add --forks {most}."
        )
    run.store("schedule", groups)
    run.store("notes", warnings)
