"""The run's report, as JSON, as a page and as a closing summary."""

from __future__ import annotations

import json
import shlex
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .._model import settings as table
from .._model.workflows import CONVERGE
from .host.journal import Journal
from .host.stages import converges_from_folder
from .preflight.exclusion import EXCLUDED
from .state import Host, Run, write_atomically
from .variables import Variables
from .wording import grouped

REPORT_VERSION = 1


def report_path(variables: Variables) -> str:
    return str(Path(variables.read(table.REPORT)).absolute())


def host_entry(name: str, role: str, state: str, journal: Journal | None = None) -> dict[str, Any]:
    journal = journal or Journal("", "", "", role, [])
    failure = journal.failure or {}
    cut_short = journal.current if state in ("interrupted", "unreachable", "running") else None
    return {
        "name": name,
        "role": role,
        "state": state,
        "batch": None,
        "steps": journal.steps,
        "failed_step": failure.get("step", cut_short),
        "task": failure.get("task"),
        "origin": failure.get("origin"),
        "message": failure.get("message", ""),
        "command": failure.get("command", ""),
        "exit_status": failure.get("exit_status"),
        "output": failure.get("output", ""),
        # Where nobody can look, all that the interrupted step stops may be down.
        "left_stopped": journal.may_be_stopped if state == "unreachable" else journal.left_stopped,
        "left_down": journal.down,
        "left_changed": journal.left_changed,
        "downtime_seconds": journal.downtime(),
    }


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
        "progress": None,
        "hosts": [],
    }


class Reporter:
    """Keeps each host's entry, since the report is written whenever a host starts."""

    def __init__(self, run: Run, hosts: Iterable[Host]) -> None:
        self._run, self._hosts = run, list(hosts)
        self.entries: dict[str, dict[str, Any]] = {}
        for host in self._hosts:
            self.update(host)
        self.entries |= {
            name: host_entry(name, role, EXCLUDED) for name, role in run.settings.passed_over.items()
        }
        own = grouped((host.name, text) for host in self._hosts for text in host.warnings)
        self.warnings = [*run.settings.warnings, *run.load("notes", ()), *own]

    def update(self, host: Host, state: str = "") -> None:
        # A host that is between two rounds is at rest.
        state = state or ("paused" if host.state == "running" else host.state)
        entry = host_entry(host.name, host.role, state, host.journal)
        self.entries[host.name] = {
            **entry,
            "batch": host.batch,
            "message": entry["message"] or "\n".join(host.problems),
        }

    def write(
        self, outcome: str, message: str = "", progress: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        settings = self._run.settings
        report = {
            **blank_report(settings.workflow, outcome, message),
            **{key: getattr(settings, key) for key in ("id", "digest", "check_mode", "started")},
            **({"workflow": "validate", "check_mode": False} if settings.validating else {}),
            "resume": ""
            if outcome in ("done", "prefetched") or settings.validating
            else self._resume(outcome),
            "warnings": list(self.warnings),
            "progress": progress,
            "hosts": list(self.entries.values()),
        }
        if not settings.check_mode:
            save_report(report, settings.report)
        return report

    def _resume(self, outcome: str) -> str:
        settings, words = self._run.settings, list(self._run.settings.command)
        if outcome == "running" or any(host.locked for host in self._hosts):
            words += ["-e", "upstep_take_over=true"]
        if outcome == "paused":
            phases = self._run.workflow.phases
            # With no converge from a folder, the operator has stopped to run their own deploy.
            own = any(map(converges_from_folder, self._hosts))
            later = phases[max(map(phases.index, settings.phases)) + 1 :]
            words += ["-e", f"upstep_phases={','.join(phase for phase in later if phase != CONVERGE or own)}"]
        return shlex.join(words)


def write_report(run: Run, outcome: str, message: str = "") -> dict[str, Any]:
    return Reporter(run, run.hosts()).write(outcome, message)


def save_report(report: dict[str, Any], path: str) -> None:
    """A report that cannot be written is no reason to leave hosts half-way. It says so itself."""
    from .._views.report_page import report_page

    page, running = Path(path.removesuffix(".json") + ".html"), report["outcome"] == "running"
    try:
        page.parent.mkdir(parents=True, exist_ok=True)
        # Indenting takes ten times as long.
        write_atomically(Path(path), f"{json.dumps(report, indent=None if running else 1)}\n".encode())
        write_atomically(page, report_page(report, live=running).encode())
    except OSError as error:
        report["warnings"].append(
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
    if report["outcome"] not in ("done", "prefetched") and not any(
        host["left_stopped"] or host.get("left_down") for host in report["hosts"]
    ):
        yield "Nothing is known to be left down."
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
    for kind, names in host.get("left_down", {}).items():
        what = "it has left its cluster" if kind == "cluster" else f"{kind}s left down"
        text += f"; {what}: {', '.join(names)}"
    if host.get("left_changed"):
        text += f"; not put back: {', '.join(host['left_changed'])}"
    return text + (f"\n    {host['message']}" if host["message"] else "")
