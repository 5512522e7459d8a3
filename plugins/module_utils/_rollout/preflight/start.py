"""The one constructor of a run: read what holds for all of it, and match its roles with the inventory."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..._base.errors import UpstepError
from ..._base.phrases import named
from ..._model import settings as table
from ..._model.manifest import Manifest
from ..._model.minor_update import PARTS
from ..._model.settings_types import amount
from ..._model.workflows import REBOOT, RUNS, UNDO, VALIDATION_TAG, WORKFLOWS
from ..controller import Controller
from ..host.lock import new_holder
from ..host.skips import check_skips
from ..host.turn import check_turn
from ..record import record_folder
from ..report import last_report, report_path
from ..state import Run, Settings
from ..variables import Variables, key_of, plain
from . import agreement as agreeing
from .exclusion import dead_hosts, excluded_hosts, untouchable
from .groups import supplied_groups
from .matching import hosts_of_run, members_of
from .peers import readers_of_facts
from .supplied import bootstrap_nodes


@dataclass(frozen=True)
class Given:
    """For a run that has no plan: its hosts, each with its role and its stages."""

    id: str
    roles: dict[str, str]
    stages: dict[str, list[str]]


@dataclass(frozen=True)
class AsPart:
    """For a part of a minor update: what it shares with the others."""

    name: str
    id: str
    record: str
    hosts: Collection[str]
    """Of any part."""


def open_run(
    run: Run,
    manifest: Manifest,
    folder: str,
    variables: Variables,
    controller: Controller,
    *,
    given: Given | None = None,
    part: AsPart | None = None,
    lint: Callable[[Collection[str]], Sequence[str]] = lambda roles: (),
) -> None:
    """``lint`` refuses a plan with errors in the run's roles, and gives notes on the rest."""
    workflow, groups = RUNS[manifest["workflow"]], variables.values["groups"]
    blacklist, dead = manifest["excluded_hosts"], [] if given else dead_hosts(variables)
    excluded = excluded_hosts(blacklist, groups) if given else untouchable(blacklist, variables)
    selection = controller.selection
    if workflow in (REBOOT, UNDO) and not selection.is_ordinary:
        raise UpstepError(f"--tags would leave out the {workflow.name}.", fix="Run without it.")
    if tag := part and PARTS[part.name].tag:
        selection = replace(selection, only=frozenset({tag}))
    if given:
        agreement, matched = agreeing.without_plan(variables, controller, given.roles), given.roles
        members = {role: [it for it in matched if matched[it] == role] for role in set(matched.values())}
    else:
        (agreement,) = agreeing.for_plan([manifest], variables, controller)
        members = members_of(manifest, agreement.variables)
        matched = hosts_of_run(manifest, members, agreement.variables)
    variables, hosts = agreement.variables, {it: role for it, role in matched.items() if it not in excluded}
    _check_hosts(manifest, matched, hosts, variables)
    warnings = [*manifest["notes"], *agreement.warnings, *_idle(manifest, members), *lint(hosts.values())]
    validating, provided = variables.flag("__upstep_validate"), variables.read(table.PROVIDED)
    roles = [role for role in manifest["roles"] if role["name"] in hosts.values()]
    for role in roles:
        check_turn(folder, manifest, role)
    if not validating:
        check_skips(variables, part.hosts if part else hosts)
    if not (validating or part):
        tasks = [task for role in roles for step in role["steps"].values() for task in step["tasks"]]
        # TripleO's own tags that only a role shows.
        used = {need["name"].replace("-", "_") for role in roles for need in role["needs"]}
        inside = [it.tag for it in PARTS.values() if it.role in used]
        warnings += selection.check_matches([task["tags"] for task in tasks], [*provided, *inside])
    if workflow.name in WORKFLOWS and not validating:
        _check_approval(manifest, variables)
    if manifest["config_dir"]:
        _check_plugins(manifest, variables, controller)
    if workflow == UNDO and not variables.read(table.ID):
        raise UpstepError("The update to undo is not named.", fix="Set upstep_id. `upstep status` shows it.")
    run_id = given.id if given else part.id if part else variables.read(table.ID) or manifest["default_id"]
    usable = {role: [host for host in names if host not in excluded] for role, names in members.items()}
    # The external tasks hand the limit on to ceph-ansible, so there it has the overcloud's hosts too.
    selected = set(variables.values["ansible_play_hosts_all"] if workflow.external else ()) - {
        *excluded,
        *hosts,
    }
    only_prefetch = variables.flag("__upstep_only_prefetch") or key_of(table.PREFETCH) in variables.agreed
    # The update's own report stays, for status to settle.
    suffix = workflow.name if given else "prefetch" if only_prefetch else ""
    busy = [role["name"] for role in manifest["roles"] if role["steps"] or role in roles]
    absent = (
        it for role in busy for it in members[role] if it in dead or not (it in hosts or it in excluded)
    )
    left_out, report = list(dict.fromkeys(absent)), report_path(variables, suffix)
    settings = Settings(
        workflow=workflow.name,
        id=run_id,
        hosts=hosts,
        holder=new_holder(variables, workflow=workflow.name, run_id=run_id),
        started=time.time(),
        command=controller.command(manifest["open_parameters"]),
        report=report,
        record=part.record if part else record_folder(report_path(variables), workflow.name, run_id),
        folder=folder,
        check_mode=bool(variables.values["ansible_check_mode"]),
        selection=selection,
        phases=_phases(list(workflow.phases), variables)
        if workflow.name in WORKFLOWS
        else [*workflow.phases],
        limit=[*hosts, *(host for host in plain(groups["all"]) if host in selected)],
        agreed=variables.agreed,
        take_over=variables.read(table.TAKE_OVER),
        stop_file=variables.read(table.STOP_FILE),
        stop_after="" if tag else variables.read(table.STOP_AFTER),
        deadline=variables.read(table.DEADLINE),
        max_failures=amount(variables.read(table.MAX_FAILURES), of=len(hosts)),
        start_over=variables.read(table.START_OVER),
        accept_changed_plan=variables.read(table.ACCEPT_CHANGED_PLAN),
        id_is_named=bool(variables.read(table.ID)),
        limited="ansible_limit" in variables.values,
        provided=provided,
        members=members,
        bootstrap=bootstrap_nodes(manifest, usable, variables.values["hostvars"]),
        excluded=excluded,
        passed_over={host: role for host, role in matched.items() if host in excluded and host not in dead},
        left_out=left_out,
        owed=_owed(left_out, dead, last_report(report) if left_out else {}, run_id),
        groups={} if given else supplied_groups(manifest["fleet"], members, groups, excluded),
        warnings=warnings,
        given=given.stages if given else None,
        part=part.name if part else "",
        only_prefetch=only_prefetch and not given,
    )
    if peers := sorted({host for names in usable.values() for host in names} - {*settings.limit}):
        step, may_read = readers_of_facts(manifest, hosts.values(), folder, controller)
        settings = replace(settings, peers=peers if may_read else [], needs_peers=step)
    run.begin(_for_validation(settings) if validating else settings, manifest)


def _owed(left_out: Sequence[str], dead: Collection[str], last: Mapping[str, Any], run_id: str) -> list[str]:
    """A limit may leave out a dead host too, of which the run before has told."""
    last = last if last.get("id") == run_id else {"hosts": ()}
    lost = {*last.get("owed", ()), *(it["name"] for it in last["hosts"] if it["state"] == "unreachable")}
    return [host for host in left_out if host in dead or host in lost]


def _check_hosts(
    manifest: Manifest, matched: Mapping[str, str], hosts: Mapping[str, str], variables: Variables
) -> None:
    if not hosts:
        wanted = ", ".join(f"{role['name']} (hosts {role['hosts']})" for role in manifest["roles"])
        raise UpstepError(
            f"The site excludes every host of this run: {named(list(matched))}."
            if matched
            else f"No host matches: {wanted}.",
            fix="Check the inventory, --limit and upstep_hosts. "
            "A role from a roles file runs on the group of its name.",
        )
    sound = set(variables.values["ansible_play_hosts"])
    if failed := [host for host in hosts if host not in sound]:
        raise UpstepError(
            f"{named(failed)} failed, or could not be reached, in an earlier play. No host was changed.",
            fix="Remove the cause, or leave them out with --limit.",
        )


def _idle(manifest: Manifest, members: Mapping[str, Sequence[str]]) -> list[str]:
    idle = [role["name"] for role in manifest["roles"] if role["steps"] and not members[role["name"]]]
    return [f"The inventory has no hosts for {', '.join(idle)}."] if idle else []


def _for_validation(settings: Settings) -> Settings:
    """As in check mode nothing is locked or recorded, and as under --tags nothing converges or restarts."""
    return replace(
        settings,
        validating=True,
        check_mode=True,
        only_prefetch=False,
        selection=replace(settings.selection, only=settings.selection.only | {VALIDATION_TAG}),
        phases=list(WORKFLOWS[settings.workflow].phases),
        max_failures=len(settings.hosts),
    )


def _check_plugins(manifest: Manifest, variables: Variables, controller: Controller) -> None:
    """The folder's variables are loaded before pre-flight has looked for anything."""
    broken = list(controller.broken_plugins(manifest["config_dir"]))
    if broken and "tripleo-ansible" not in variables.read(table.PROVIDED):
        raise UpstepError(
            " ".join(broken),
            fix="Run on ansible-core 2.16 with Python 3.10 or 3.11, where tripleo-ansible works. "
            "If the plan never reaches that plugin, add tripleo-ansible to upstep_provided.",
        )
    for module in manifest["setup_modules"]:
        if not controller.has("module", module):
            raise UpstepError(
                f"The module {module} is missing, with which the config-download folder loads its variables.",
                fix="Install tripleo-ansible, and name its folder in upstep_tripleo_ansible.",
            )


def _check_approval(manifest: Manifest, variables: Variables) -> None:
    digests = variables.given(table.APPROVED_DIGEST)
    if digests is None:
        return
    approved = digests.get(manifest["workflow"], digests.get("default", "none"))
    if approved != manifest["digest"]:
        raise UpstepError(
            f"This plan ({manifest['digest']}) is not the one that was approved ({approved}).",
            fix="Run upstep.openstack.plan again, and have its plan approved.",
        )


def _phases(known: list[str], variables: Variables) -> list[str]:
    phases = variables.read(table.PHASES)
    if unknown := [name for name in phases if name not in known]:
        raise UpstepError(f"upstep_phases has '{unknown[0]}'.", fix=f"Choose among {', '.join(known)}.")
    return phases or known
