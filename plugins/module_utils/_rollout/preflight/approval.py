"""The end of pre-flight: what is wrong with the run as a whole, and its schedule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..._base.errors import UpstepError
from ..._base.phrases import grouped
from ..._model.workflows import WORKFLOWS
from ..controller import Controller
from ..host.model import Host
from ..look.fleet import missed
from ..schedule.groups import by_role, schedule
from ..schedule.rules import notes, quorum_refusals, rules_of
from ..schedule.stop_after import with_stop
from ..state import Approval, Run
from ..undo.handover import nothing_to_undo
from ..variables import Variables
from . import refusals
from .sameness import stale_hosts


def approval_of(run: Run, variables: Variables, controller: Controller) -> Approval:
    variables, hosts = variables.agreeing(run.settings.agreed), run.hosts()
    busy = [host for host in hosts if host.pending]
    problems = grouped((host.name, str(it)) for host in busy for it in refusals.unguarded_storage(run, host))
    problems += grouped((name, str(error)) for name, error in stale_hosts(run.settings, hosts))
    problems += map(str, [*refusals.for_twins(hosts), *nothing_to_undo(run, hosts)])
    for role, members in by_role(hosts).items():
        if its_busy := [host for host in members if host.pending]:
            all_seen = all(host.surveyed for host in members)
            found = [*(refusals.for_role(run, members, variables) if all_seen else ())]
            found += refusals.for_controller(run, its_busy, controller)
            problems += [f"Role {role}: {error}" for error in found]
    rules = rules_of(run.manifest, run.settings.members, busy, controller)
    groups, warnings = schedule(busy, rules), list(notes(rules).values())
    problems += map(str, () if run.settings.validating else quorum_refusals(groups))
    try:
        groups = with_stop(groups, hosts, "" if run.settings.check_mode else run.settings.stop_after)
    except UpstepError as error:
        problems.append(str(error))
    if (most := max((group.limit for group in groups), default=0)) > controller.forks:
        warnings.append(
            f"{most} hosts go at once, and Ansible has {controller.forks} forks. Add --forks {most}."
        )
    if run.settings.selection.is_ordinary and run.settings.workflow in WORKFLOWS:
        warnings += grouped(note for members in by_role(hosts).values() for note in _missed(run, members))
    return Approval(problems, groups, warnings)


def _missed(run: Run, members: Sequence[Host]) -> Iterator[tuple[str, str]]:
    settings = run.settings
    for name, ids in missed({host.name: host.sight.past for host in members if host.sight.past}).items():
        if earlier := ", ".join(f"'{it}'" for it in ids if it != settings.id):
            yield name, f"It missed {settings.workflow} {earlier}, which others of its role have finished."
