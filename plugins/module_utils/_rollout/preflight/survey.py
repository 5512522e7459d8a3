"""Pre-flight for one host: read its journal and its variables, and work out what is left to do."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._base.errors import UpstepError
from ..._base.yaml_text import dump, inert
from ..._model import settings as table
from ..._model.stages import FINISH, READY, ROLLING
from ..._model.workflows import CONVERGE, REBOOT, UNDO, UPDATE
from ..controller import Controller
from ..drivers import drivers_for
from ..host.journal import DamagedJournalError, Journal
from ..host.lock import can_be_taken, held_error, parse_lock
from ..host.memory import recall_attempt
from ..host.model import Host
from ..host.prefetch import plan_prefetch
from ..host.remote import Execute, Remote
from ..host.skips import plan_skips
from ..host.stages import pending_stages, stages_of
from ..host.turn import entry_of
from ..look.fleet import Past
from ..look.witness import Witness
from ..options import HOOKS, Options, read_options
from ..state import Run
from ..undo.handover import take_over
from ..undo.prospect import foreword_of_update, plan_put_back
from ..variables import Variables
from . import refusals
from .agreement import check_host
from .reboot import choose_for_reboot
from .sameness import OTHER, SAME, compare, journal_digest
from .supplied import supplied_variables

_SECONDS_FOR_COMMANDS = 15


def survey(
    run: Run, host: Host, variables: Variables, controller: Controller, execute: Execute
) -> dict[str, Any]:
    """Problems are kept on the host, so that all hosts' can be told at once."""
    role, settings = run.role(host.role), run.settings
    variables = variables.agreeing(settings.agreed)
    given = supplied_variables(run, host, variables)
    host.carried = role["carried"] + [name for name in role["foreign"] if name not in variables.values]
    whole = settings.selection.is_ordinary and run.workflow.is_guarded
    converges = whole and bool(run.workflow.post_list)
    try:
        check_host(variables, host.role)
        host.options = checked(read_options(variables, role, settings.workflow))
        if settings.validating:
            # No host goes down, so all go at once, and no hook takes one out of service.
            host.options = replace(
                host.options, strategy=ROLLING, batch="100%", window="", canary="0", domain="", hooks={}
            )
        host.digest = journal_digest(role, host.options.hooks.get(CONVERGE, "") if converges else "")
        rolls = host.options.strategy == ROLLING
        host.drivers = list(drivers_for(role, variables, controller, rolls=rolls)) if whole else []
        remote = Remote(execute, host.options.state_dir)
        files = remote.read()
        host.machine = files["machine"]
        last = _read_journal(run, host, files, variables.values["groups"]["all"])
        host.problems += map(str, _other_runs(run, host, remote, parse_lock(files.get("lock")), last))
        if run.workflow == UNDO:
            plan_put_back(run, host, last, variables, execute)
        if host.state != "already-done" and not host.has_no_part:
            host.stages = list(stages_of(run, host, variables))
            host.pending = pending_stages(run, host)
            for stage in (stage for stage in host.pending if stage.place != FINISH):
                entry_of(settings.folder, role, stage.place)  # Refuses a turn.yml that lacks it.
            recall_attempt(run, host)
            host.problems += map(str, refusals.for_host(run, host, variables, given))
            plan_prefetch(run, host, variables.with_values(given))
        plan_skips(run, host, variables)
        host.sight.past = Past(tuple(last.finished), last.updated) if last else Past()
        if not settings.validating:
            Witness(run, host, execute).glance()
        if run.workflow == REBOOT:
            choose_for_reboot(host, files)
        elif run.workflow == UPDATE and converges and host.pending and host.journal.snapshot is None:
            host.foreword = foreword_of_update(run, variables)
    except UpstepError as error:
        host.problems.append(str(error))
    host.surveyed = True
    this_run = {
        "workflow": settings.workflow,
        "id": settings.id,
        "state": host.state,
        "limited": settings.limited,
    }
    values = {**given, **inert({**host.journal.variables, "upstep_run": this_run})}
    path = run.write(f"variables-{host.name.encode().hex()}.yml", dump(values).encode())
    return {
        "variables": str(path),
        "checks": [driver.role for driver in host.drivers if driver.has("preflight")],
        "ansible_facts": host.journal.facts,
    }


def survey_member(run: Run, variables: Variables, execute: Execute) -> None:
    """Of a host outside the run, on which a quorum counts."""
    folder = variables.agreeing(run.settings.agreed).read(table.STATE_DIR)
    name = run.journal_name
    text = Remote(execute, folder).read().get(name)
    if text is None or Journal.parse(text, path=f"{folder}/{name}").state not in ("running", "failed"):
        run.note_sound(variables.host)


def checked(options: Options) -> Options:
    for hook, path in options.hooks.items():
        if not Path(path).is_file():
            raise UpstepError(
                f"{HOOKS[hook].variable} names {path}, which is no file.", fix="Correct the path."
            )
    return options


def _other_runs(
    run: Run, host: Host, remote: Remote, lock: Mapping[str, Any] | None, last: Journal | None
) -> Iterator[UpstepError]:
    if lock and not (run.settings.take_over or can_be_taken(lock)):
        yield held_error(lock)
        return
    host.dead_token = str(lock.get("token", "")) if lock else ""
    tokens = {host.dead_token, last.run if last and last.is_half_done else ""} - {""}
    for token in () if run.settings.check_mode else tokens:
        if processes := remote.commands_of(token, seconds=_SECONDS_FOR_COMMANDS):
            yield UpstepError(
                f"A command of an earlier run is still running here, as process {', '.join(processes)}.",
                fix="Wait for it to end, or end it. Then run again.",
            )


def _read_journal(run: Run, host: Host, files: dict[str, str], inventory: Collection[str]) -> Journal | None:
    """Gives it as it was."""
    settings, name = run.settings, run.journal_name
    host.stored = files.get(name, "")
    try:
        old = Journal.parse(files[name], path=f"{host.options.state_dir}/{name}") if name in files else None
    except DamagedJournalError:
        if not settings.start_over and settings.given is None:
            host.state = "damaged"
            raise
        old = None
    host.journal = Journal(
        settings.workflow, settings.id, host.digest, host.role, sorted(settings.selection.only)
    )
    if old and old.host not in ("", host.name) and old.host in inventory:
        raise UpstepError(
            f"Its journal is that of {old.host}, so {old.host} and {host.name} are one machine.",
            fix="Keep one name for it in the inventory, or correct the addresses. "
            f"If it is a copy of {old.host}'s disk, remove {host.options.state_dir} from it.",
        )
    if settings.given is not None:
        # What is left to do was found on the host itself.
        host.state = host.state if settings.given[host.name] else "already-done"
    else:
        goes_on = run.workflow != UNDO or take_over(run, host, old, files)
        if old and goes_on:
            _go_on_from(run, host, old)
    return old


def _go_on_from(run: Run, host: Host, old: Journal) -> None:
    settings = run.settings
    if old.workflow == UNDO.name != settings.workflow and old.is_half_done and not settings.start_over:
        raise UpstepError(
            f"It is half-way through the undo of '{old.id}'.",
            fix="Finish that with upstep undo, or set upstep_start_over=true to run the whole update.",
        )
    if settings.id in old.finished and run.workflow != REBOOT:
        host.state, host.journal = "already-done", old if old.id == settings.id else replace(old, skipped=[])
        host.finished_under = compare(old.finished[settings.id], host.digest, run.role(host.role))
        if host.finished_under != SAME:
            host.warnings.append(
                f"It finished '{settings.id}' under another plan. A new upstep_id runs this one."
            )
    elif old.is_half_done and not settings.start_over:
        host.state, host.journal = "interrupted" if old.state == "running" else old.state, old
        host.problems += map(str, _obstacles_to_resuming(run, host))
        host.resumed = any(
            not stage.endswith(f" {READY}") for stage in [*old.done, *filter(None, [old.stopped_in])]
        )
    else:
        host.journal.finished, host.journal.changes, host.resumed = (
            old.finished,
            old.changes,
            old.is_half_done,
        )
        if old.is_half_done:
            # Its services may be down, and only this journal knows that they ran.
            host.journal.running, host.journal.units, host.journal.before = old.running, old.units, old.before
            host.journal.snapshot, host.journal.stopped_by_hook = old.snapshot, old.stopped_by_hook


def _obstacles_to_resuming(run: Run, host: Host) -> Iterator[UpstepError]:
    old = host.journal
    if old.id != run.settings.id:
        yield UpstepError(
            f"It is half-way through '{old.id}', and this run is '{run.settings.id}'.",
            fix=f"Resume with upstep_id={old.id}, or set upstep_start_over=true to run every step again.",
        )
    elif (
        compare(old.digest, host.digest, run.role(host.role)) == OTHER
        and run.workflow != REBOOT
        and not run.settings.accept_changed_plan
    ):
        yield UpstepError(
            f"It is half-way through a plan ({old.digest}) that has since changed ({host.digest}).",
            fix="Go back to that plan, or set upstep_accept_changed_plan=true to resume under this one.",
        )
