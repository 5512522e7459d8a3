"""The run's report, which is a view of the hosts' journals."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .._base.phrases import grouped
from .._model import settings as table
from .._model.workflows import CONVERGE, UPDATE
from .host.journal import Journal
from .host.lock import is_alive
from .host.model import Host
from .host.skips import way_past
from .look.changes import Shared, abridged
from .preflight.exclusion import EXCLUDED
from .resume import resume_text, undo_text
from .state import Run
from .variables import Variables, key_of

REPORT_VERSION = 1
Save = Callable[[dict[str, Any], str, bool], None]
"""Writes a report to a path and, if told so, its page."""
_FEW_HOSTS = 30
_WORK_TO_WRITING = 50
_PROCESS = ("controller", "process", "process_table", "process_start")


def report_path(variables: Variables, suffix: str = "") -> str:
    return beside(str(Path(variables.read(table.REPORT)).absolute()), suffix)


def beside(path: str, suffix: str) -> str:
    return f"{path.removesuffix('.json')}-{suffix}.json" if suffix else path


def last_report(path: str) -> dict[str, Any]:
    try:
        report = json.loads(Path(path).read_bytes())
        return dict(report) if report["version"] == REPORT_VERSION and report["hosts"] else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def is_live(report: Mapping[str, Any]) -> bool:
    """Whether its run is still writing it."""
    return isinstance(report.get("writer"), dict) and bool(is_alive(report["writer"]))


def path_for_refusal(path: str) -> str:
    return beside(path, "refused") if is_live(last_report(path)) else path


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
        "failed_from": failure.get("started"),
        "failed_until": failure.get("ended"),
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
        "skipped": [{"stage": it.stage, "name": it.name, "reason": it.reason} for it in journal.skipped],
        "downtime_seconds": journal.downtime(),
        "waited_seconds": 0,
        "changes": None,
        **reboot_fields(None),
    }


def reboot_fields(reasons: Sequence[str] | None) -> dict[str, Any]:
    """None is for a host that nobody has looked at."""
    return {"needs_reboot": None if reasons is None else bool(reasons), "reboot_reasons": list(reasons or ())}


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
        "undo": "",
        "warnings": [],
        "progress": None,
        "left_out": [],
        "owed": [],
        "record": "",
        "hosts": [],
    }


class Reporter:
    """Keeps each host's entry, since the report is written whenever a host starts."""

    def __init__(self, run: Run, save: Save, notes: Sequence[str] = ()) -> None:
        self._run, self._save, self._hosts = run, save, run.hosts()
        self._cheap_from = self._page_from = 0.0
        self.entries: dict[str, dict[str, Any]] = {}
        self._shared = Shared()
        for host in self._hosts:
            self.update(host)
        self.entries |= {
            name: host_entry(name, role, EXCLUDED) for name, role in run.settings.passed_over.items()
        }
        own = grouped((host.name, text) for host in self._hosts for text in host.warnings)
        self.warnings = [*run.settings.warnings, *notes, *own]

    def update(self, host: Host, state: str = "") -> None:
        # A host that is between two rounds is at rest.
        state = state or ("paused" if host.state == "running" else host.state)
        entry, failure = host_entry(host.name, host.role, state, host.journal), host.journal.failure
        stage = host.stage(failure["step"]) if failure else None
        self.entries[host.name] = {
            **entry,
            **reboot_fields(host.sight.reboot_reasons),
            "batch": host.batch,
            **({"put_back": host.foreword} if host.put_back else {}),
            "waited_seconds": round(host.waited, 1),
            "message": entry["message"] or "\n".join(host.problems),
            # Nothing suggests a way past a guard or the gate.
            "skip": way_past(self._run.role(host.role), host.name, failure)
            if failure and failure["task"] and stage and stage.kind == "step"
            else "",
        }

    @property
    def is_cheap(self) -> bool:
        """Whether one more writing would take only a small part of the run's time."""
        return len(self.entries) <= _FEW_HOSTS or time.monotonic() >= self._cheap_from

    def write(
        self, outcome: str, message: str = "", progress: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        settings, running, began = self._run.settings, outcome == "running", time.monotonic()
        is_over = outcome in ("done", "prefetched") or settings.validating
        report = {
            **blank_report(settings.workflow, outcome, message),
            **{key: getattr(settings, key) for key in ("id", "check_mode", "started", "left_out", "owed")},
            "record": "" if settings.check_mode else settings.record,
            **({"workflow": "validate", "check_mode": False} if settings.validating else {}),
            **({"writer": {key: settings.holder[key] for key in _PROCESS}} if running else {}),
            "digest": self._run.manifest["digest"],
            "resume": "" if is_over else self._resume(outcome),
            "undo": self._undo() if outcome in ("failed", "stopped") else "",
            "warnings": list(self.warnings),
            "progress": progress,
            "hosts": list(self.entries.values()),
        }
        if not running or len(self.entries) <= _FEW_HOSTS:
            report["hosts"] = list(map(self._with_changes, report["hosts"]))
        if not settings.check_mode:
            with_page = not running or len(self.entries) <= _FEW_HOSTS or began >= self._page_from
            self._save(report, self._path(outcome), with_page)
            self._cheap_from = began + (time.monotonic() - began) * _WORK_TO_WRITING
            self._page_from = self._cheap_from if with_page else self._page_from
        return report

    def _with_changes(self, entry: dict[str, Any]) -> dict[str, Any]:
        changes = self._run.changes(entry["name"])
        return {**entry, "changes": self._shared(abridged(changes))} if changes else entry

    def _path(self, outcome: str) -> str:
        path, holder = self._run.settings.report, self._run.settings.holder
        if outcome != "refused" or last_report(path).get("writer") == {key: holder[key] for key in _PROCESS}:
            return path
        return path_for_refusal(path)

    def _undo(self) -> str:
        run, settings = self._run, self._run.settings
        reached = any(entry["state"] not in ("untouched", EXCLUDED) for entry in self.entries.values())
        if not (run.workflow == UPDATE and settings.selection.is_ordinary and reached) or settings.check_mode:
            return ""
        has_previous = settings.agreed.get(key_of(table.PREVIOUS_CONFIG_DIR))
        return undo_text(settings, lacks_folder=bool(run.manifest["config_dir"]) and not has_previous)

    def _resume(self, outcome: str) -> str:
        settings, variables = self._run.settings, {}
        # No AWX job can see whether another is dead.
        if not settings.holder["controller"] and (
            outcome == "running" or any(it.locked for it in self._hosts)
        ):
            variables[table.TAKE_OVER.variable] = "true"
        if outcome == "paused":
            phases = self._run.workflow.phases
            # With no converge from a folder, the operator has stopped to run their own deploy.
            own = any(host.converges_from_folder for host in self._hosts)
            later = phases[max(map(phases.index, settings.phases)) + 1 :]
            variables[table.PHASES.variable] = ",".join(it for it in later if it != CONVERGE or own)
        return resume_text(settings, variables)
