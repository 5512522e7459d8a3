"""Pre-flight for one host: read its journal and its variables, and work out what is left to do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...module_utils._errors import UpstepError
from ...module_utils._render.yaml_text import dump, inert
from . import refusals
from .journal import DamagedJournalError, Journal
from .lock import held_error, parse_lock
from .options import read_health, read_pace
from .remote import DEFAULT_STATE_DIR, Execute, Remote
from .sameness import OTHER, SAME, compare, journal_digest
from .state import Host, Run, write_atomically
from .supplied import supplied_variables
from .tags import Selection
from .variables import Variables
from .way import plan_way, stage_files


def survey(run: Run, host: Host, variables: Variables, execute: Execute) -> dict[str, Any]:
    """Problems are kept on the host, so that all hosts' can be told at once."""
    role = run.role(host.role)
    is_bootstrap = host.name in run.load("bootstrap")
    given = supplied_variables(run, role, variables, is_bootstrap=is_bootstrap)
    host.carried = role["carried"] + [name for name in role["foreign"] if name not in variables.values]
    try:
        _read_options(run, host, variables)
        _read_journal(run, host, Remote(execute, host.state_dir).read())
        if host.state != "already-done":
            host.files = stage_files(run, host, variables, is_bootstrap=is_bootstrap)
            plan_way(run, host)
            host.problems += map(str, refusals.for_host(run, host, variables, given))
    except UpstepError as error:
        host.problems.append(str(error))
    host.surveyed = True
    path = run.folder / f"{run.host_file(host.name, 'variables')}.yml"
    write_atomically(path, dump({**given, **inert(host.journal.variables if host.journal else {})}))
    nova = Selection.current().is_ordinary and run.workflow.post_list and variables.flag("upstep_nova")
    return {
        "variables": str(path),
        "nova": bool(nova),
        "workflow": run.settings.workflow,
        "id": run.settings.id,
        "state": host.state,
        "limited": run.settings.limited,
        "ansible_facts": host.journal.facts if host.journal else {},
    }


def _read_options(run: Run, host: Host, variables: Variables) -> None:
    role = run.role(host.role)
    host.state_dir = variables.text("upstep_state_dir", DEFAULT_STATE_DIR)
    pace = read_pace(
        variables,
        host.role,
        workflow=run.settings.workflow,
        strategy=role["strategy"],
        update_serial=role["update_serial"],
    )
    host.strategy, host.batch_size, host.canary = pace.strategy, pace.batch, pace.canary
    host.health = read_health(variables, host.role)
    converges = Selection.current().is_ordinary and run.workflow.post_list
    host.digest = journal_digest(
        role, variables.task_file("upstep_converge_tasks", role=host.role) if converges else ""
    )


def _read_journal(run: Run, host: Host, files: dict[str, str]) -> None:
    settings, selection = run.settings, Selection.current()
    name = selection.journal_name(settings.workflow)
    if (lock := parse_lock(files.get("lock"))) and not settings.take_over:
        host.problems.append(str(held_error(lock)))
    host.stored = files.get(name, "")
    try:
        old = Journal.parse(files[name], path=f"{host.state_dir}/{name}") if name in files else None
    except DamagedJournalError:
        if not settings.start_over:
            host.state = "damaged"
            raise
        old = None
    digest, role = host.digest, run.role(host.role)
    host.journal = Journal(settings.workflow, settings.id, digest, host.role, sorted(selection.only))
    if old is None:
        return
    if settings.id in old.finished:
        host.state, host.journal = "already-done", old
        host.finished_under = compare(old.finished[settings.id], digest, role)
        if host.finished_under != SAME:
            host.warnings.append(
                f"It finished '{settings.id}' under another plan. A new upstep_id runs this one."
            )
    elif old.is_half_done and not settings.start_over:
        host.state, host.journal = "interrupted" if old.state == "running" else old.state, old
        host.problems += map(str, _obstacles_to_resuming(run, old, host))
    else:
        host.journal.finished = old.finished
        if old.is_half_done:
            # Its services may be down, and only this journal knows that they ran.
            host.journal.running, host.journal.units = old.running, old.units


def _obstacles_to_resuming(run: Run, old: Journal, host: Host) -> Iterator[UpstepError]:
    if old.id != run.settings.id:
        yield UpstepError(
            f"It is half-way through '{old.id}', and this run is '{run.settings.id}'.",
            fix=f"Resume with upstep_id={old.id}, or set upstep_start_over=true to run every step again.",
        )
    elif (
        compare(old.digest, host.digest, run.role(host.role)) == OTHER
        and not run.settings.accept_changed_plan
    ):
        yield UpstepError(
            f"It is half-way through a plan ({old.digest}) that has since changed ({host.digest}).",
            fix="Go back to that plan, or set upstep_accept_changed_plan=true to resume under this one.",
        )
