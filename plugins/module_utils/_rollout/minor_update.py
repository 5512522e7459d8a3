"""Take a minor update through its parts, each an ordinary run, and tell of them in one report."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .._base.phrases import named
from .._model.minor_update import NAME, NODES, PARTS, Outline
from .director import Director
from .player import Player
from .report import Save
from .resume import resume_text
from .state import Run

Report = dict[str, Any]


class WholeReport:
    """Turns each part's report into that of the whole."""

    def __init__(self, run: Run, outline: Outline, save: Save) -> None:
        self._run, self._outline, self._save, self.part = run, outline, save, ""
        self._states = {part["name"]: "not begun" for part in outline["parts"]}
        self._hosts: dict[str, Any] = {}
        self._warnings: dict[str, None] = {}

    def save(self, report: Report, path: str, with_page: bool = True) -> None:
        whole = self.of(report)
        if report["outcome"] != "done":
            self._save(whole, path, with_page)

    def of(self, report: Mapping[str, Any]) -> Report:
        settings, outcome = self._run.settings, report["outcome"]
        if self.part:
            self._states[self.part] = outcome
        for host in report["hosts"]:
            # The undercloud has several parts, and what one left out is not forgotten in the next.
            earlier = self._hosts.get(host["name"], host)["skipped"]
            skipped = [*earlier, *(skip for skip in host["skipped"] if skip not in earlier)]
            self._hosts[host["name"]] = {**host, "skipped": skipped}
        self._warnings |= dict.fromkeys(report["warnings"])
        return {
            **report,
            **{key: getattr(settings, key) for key in ("started", "left_out", "owed")},
            "workflow": NAME,
            "digest": self._run.manifest["digest"],
            "parts": [{**part, "state": self._states[part["name"]]} for part in self._outline["parts"]],
            "remains": self._outline["after"] if set(self._states.values()) == {"done"} else [],
            "warnings": list(self._warnings),
            "hosts": list(self._hosts.values()),
        }


def direct_minor_update(
    run: Run, outline: Outline, player: Player, save: Save, enter: Callable[[Run], Run]
) -> Report:
    """``enter`` makes a run the one that the tasks find."""
    whole, names = WholeReport(run, outline, save), [part["name"] for part in outline["parts"]]
    director, report = Director(run, player, whole.save), {"outcome": "running"}
    if names[0] != NODES:
        # What would refuse the nodes must do so before an earlier part changes anything.
        with player.afresh(run.settings.selection.only):
            report = whole.of(director.direct(only_preflight=True))
    for name in names:
        if report["outcome"] not in ("running", "done"):
            break
        if reason := director.stop or _reason_to_wait(run, name):
            report |= {"outcome": "stopped", "message": reason, "resume": resume_text(run.settings, {})}
            break
        whole.part, part = name, enter(run.part(name))
        director = Director(part, player, whole.save)
        with player.afresh(part.settings.selection.only):
            report = whole.of(director.direct())
    if report["outcome"] in ("done", "stopped") and not run.settings.check_mode:
        save(report, run.settings.report, True)
    director.sum_up(report)
    return report


def _reason_to_wait(run: Run, name: str) -> str:
    """External tasks may keep to the limit, and would be recorded as done for all hosts."""
    outside = [host for host in run.settings.left_out if host not in run.settings.excluded]
    if outside and list(PARTS).index(name) > list(PARTS).index(NODES):
        return (
            f"The later parts wait for {named(outside)}, which the limit leaves out. "
            "Run it with no limit, and name a dead host in upstep_leave_out."
        )
    return ""
