"""Pre-flight for one host: read its journal and its variables, and work out what is left to do."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._base.errors import UpstepError
from ..._base.yaml_text import dump, inert
from ..._model.workflows import CONVERGE
from ..controller import Controller
from ..drivers import drivers_for
from ..host.journal import DamagedJournalError, Journal
from ..host.lock import held_error, parse_lock
from ..host.prefetch import plan_prefetch
from ..host.remote import Execute, Remote
from ..host.stages import pending_stages, stages_of
from ..options import HOOKS, Options, read_options
from ..state import READY, ROLLING, Host, Run, write_atomically
from ..variables import Variables
from . import refusals
from .agreement import check_host
from .sameness import OTHER, SAME, compare, journal_digest
from .supplied import supplied_variables


def survey(
    run: Run, host: Host, variables: Variables, controller: Controller, execute: Execute
) -> dict[str, Any]:
    """Problems are kept on the host, so that all hosts' can be told at once."""
    role, settings = run.role(host.role), run.settings
    variables = variables.agreeing(settings.agreed)
    given = supplied_variables(run, host, variables)
    host.carried = role["carried"] + [name for name in role["foreign"] if name not in variables.values]
    whole = settings.selection.is_ordinary and bool(run.workflow.post_list)
    try:
        check_host(variables, host.role)
        host.options = checked(read_options(variables, role, settings.workflow))
        if settings.validating:
            # No host goes down, so all go at once, and no hook takes one out of service.
            host.options = replace(
                host.options, strategy=ROLLING, batch="100%", window="", canary="0", domain="", hooks={}
            )
        host.digest = journal_digest(role, host.options.hooks.get(CONVERGE, "") if whole else "")
        rolls = host.options.strategy == ROLLING
        host.drivers = list(drivers_for(role, variables, controller, rolls=rolls)) if whole else []
        _read_journal(run, host, Remote(execute, host.options.state_dir).read())
        if host.state != "already-done":
            host.stages = list(stages_of(run, host, variables, host.drivers))
            host.pending = pending_stages(run, host)
            host.problems += map(str, refusals.for_host(run, host, variables, given))
            plan_prefetch(run, host, variables.with_values(given))
    except UpstepError as error:
        host.problems.append(str(error))
    host.surveyed = True
    this_run = {
        "workflow": settings.workflow,
        "id": settings.id,
        "state": host.state,
        "limited": settings.limited,
    }
    path = run.folder / f"variables-{host.name.encode().hex()}.yml"
    write_atomically(
        path, dump({**given, **inert({**host.journal.variables, "upstep_run": this_run})}).encode()
    )
    return {
        "variables": str(path),
        "checks": [driver.role for driver in host.drivers if driver.has("preflight")],
        "ansible_facts": host.journal.facts,
    }


def checked(options: Options) -> Options:
    for hook, path in options.hooks.items():
        if not Path(path).is_file():
            raise UpstepError(
                f"{HOOKS[hook].variable} names {path}, which is no file.", fix="Correct the path."
            )
    return options


def _read_journal(run: Run, host: Host, files: dict[str, str]) -> None:
    settings = run.settings
    name = settings.selection.journal_name(settings.workflow)
    if (lock := parse_lock(files.get("lock"))) and not settings.take_over:
        host.problems.append(str(held_error(lock)))
    host.stored = files.get(name, "")
    try:
        old = Journal.parse(files[name], path=f"{host.options.state_dir}/{name}") if name in files else None
    except DamagedJournalError:
        if not settings.start_over:
            host.state = "damaged"
            raise
        old = None
    host.journal = Journal(
        settings.workflow, settings.id, host.digest, host.role, sorted(settings.selection.only)
    )
    if old is None:
        return
    if settings.id in old.finished:
        host.state, host.journal = "already-done", old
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


def _obstacles_to_resuming(run: Run, host: Host) -> Iterator[UpstepError]:
    old = host.journal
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
