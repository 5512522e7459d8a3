"""The run's report, as JSON, as a page and as a closing summary."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ansible.utils.display import Display

from ...module_utils._plan.workflows import CONVERGE
from .command import resume_command
from .exclusion import EXCLUDED
from .journal import Journal
from .schedule import grouped
from .state import Host, Run, write_atomically
from .variables import Variables
from .way import converges_from_folder

REPORT_VERSION = 1
FINISHED = ("done", "already-done")
_DEFAULT_REPORT = "upstep-report.json"


def report_path(variables: Variables) -> str:
    return variables.path("upstep_report") or str(Path(_DEFAULT_REPORT).absolute())


def host_entry(name: str, role: str, state: str, journal: Journal | None) -> dict[str, Any]:
    failure = (journal and journal.failure) or {}
    cut_short = journal.current if journal and state in ("interrupted", "unreachable", "running") else None
    return {
        "name": name,
        "role": role,
        "state": state,
        "batch": None,
        "steps": journal.steps if journal else [],
        "failed_step": failure.get("step", cut_short),
        "task": failure.get("task"),
        "origin": failure.get("origin"),
        "message": failure.get("message", ""),
        "left_stopped": journal.left_stopped if journal else [],
        "downtime_seconds": journal.downtime() if journal else 0.0,
    }


def _entry(host: Host, outcome: str) -> dict[str, Any]:
    state = "paused" if host.state == "running" and outcome != "running" else host.state
    entry = host_entry(host.name, host.role, state, host.journal)
    if host.journal and state == "unreachable":
        # Nobody can look, so all that the interrupted step stops may be down.
        stopped = [
            name
            for name, unit in host.journal.units.items()
            if unit.stopped and unit.was_running and not unit.outages
        ]
        entry["left_stopped"] = sorted({*entry["left_stopped"], *stopped})
    return {**entry, "batch": host.batch, "message": entry["message"] or "\n".join(host.problems)}


def _resume(run: Run, outcome: str, hosts: list[Host]) -> str:
    if outcome == "done":
        return ""
    variables = {}
    if outcome == "running" or any(host.locked for host in hosts):
        variables["upstep_take_over"] = "true"
    if outcome == "paused":
        phases = run.workflow.phases
        # With no converge from a folder, the operator has stopped to run their own deploy.
        own = any(converges_from_folder(run, host) for host in hosts)
        later = phases[max(map(phases.index, run.settings.phases)) + 1 :]
        variables["upstep_phases"] = ",".join(phase for phase in later if phase != CONVERGE or own)
    return resume_command(run.settings.command, **variables)


def write_report(run: Run, outcome: str, message: str = "") -> dict[str, Any]:
    settings, hosts = run.settings, run.hosts()
    report = {
        **blank_report(settings.workflow, outcome, message),
        "id": settings.id,
        "digest": settings.digest,
        "check_mode": settings.check_mode,
        "started": settings.started,
        "resume": _resume(run, outcome, hosts),
        "warnings": settings.warnings
        + grouped((host.name, text) for host in hosts for text in host.warnings),
        "hosts": [
            *(_entry(host, outcome) for host in hosts),
            *(host_entry(name, role, EXCLUDED, None) for name, role in settings.passed_over.items()),
        ],
    }
    if not settings.check_mode:
        save_report(report, settings.report)
    return report


def blank_report(workflow: str, outcome: str, message: str) -> dict[str, Any]:
    return {
        "version": REPORT_VERSION,
        "workflow": workflow,
        "id": "",
        "digest": "",
        "outcome": outcome,
        "check_mode": False,
        "started": time.time(),
        "ended": None if outcome == "running" else time.time(),
        "message": message,
        "resume": "",
        "warnings": [],
        "hosts": [],
    }


def save_report(report: Mapping[str, Any], path: str) -> None:
    """A report that cannot be written is no reason to leave hosts half-way."""
    from ...module_utils._render.report_page import report_page

    page = Path(path.removesuffix(".json") + ".html")
    try:
        page.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(Path(path), json.dumps(report, indent=1) + "\n")
        if report["outcome"] == "running":
            page.unlink(missing_ok=True)
        else:
            write_atomically(page, report_page(report))
    except OSError as error:
        Display().warning(
            f"Cannot write the report to {path}: {error.strerror}. Set upstep_report to another path."
        )


def counts(report: Mapping[str, Any]) -> dict[str, int]:
    return dict(Counter(host["state"] for host in report["hosts"]))


def summary_lines(report: Mapping[str, Any]) -> Iterator[str]:
    tally = ", ".join(f"{count} {state}" for state, count in counts(report).items())
    rehearsal = " (check mode)" if report["check_mode"] else ""
    yield f"{report['workflow']} '{report['id']}': {report['outcome']}{rehearsal}. Hosts: {tally}."
    yield from filter(None, [report["message"]])
    yield from (f"  {line}" for line in grouped((host["name"], _described(host)) for host in report["hosts"]))
    if longest := max((host["downtime_seconds"] for host in report["hosts"]), default=0):
        yield f"Longest downtime: {longest} s."
    yield from (f"Note: {warning}" for warning in report["warnings"])
    if report["resume"]:
        yield f"Nothing is rolled back. To resume: {report['resume']}"


def _described(host: Mapping[str, Any]) -> str:
    text = str(host["state"])
    if host["failed_step"]:
        text += f" in '{host['failed_step']}'"
    if host["task"]:
        text += f", at '{host['task']}'" + (f" ({host['origin']})" if host["origin"] else "")
    if host["left_stopped"]:
        text += f"; left stopped: {', '.join(host['left_stopped'])}"
    return text + (f"\n    {host['message']}" if host["message"] else "")
