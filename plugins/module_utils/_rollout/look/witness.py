"""Look at one host through a run: in pre-flight, before its first stage, at its gate and at its end."""

from __future__ import annotations

import time
from collections.abc import Collection
from dataclasses import replace

from ..._base.errors import UpstepError
from ..._model.stages import AFTER_HOST, HEALTH
from ..._model.workflows import UPDATE
from ..host import units
from ..host.model import Host
from ..host.remote import Execute
from ..state import Run
from ..undo.put_back import check_is_back
from .camera import Camera, Comparison
from .changes import changes_in, outdated_in_memory, reboot_reasons
from .gate import Expectations, already_broken
from .history import Entry, outdated_since, start_of_line
from .watch import failure, watch

_NO_FIRST = (
    "It has no first snapshot, so its changes are unknown, "
    "and the gate watches only the units that the plan stopped or started."
)


class Witness:
    def __init__(self, run: Run, host: Host, execute: Execute) -> None:
        self._run, self._host, self._sight, self._settings = run, host, host.sight, run.settings
        selection = run.settings.selection
        self._tags = [] if selection.is_ordinary else sorted(selection.only)
        # An undo keeps the update's last snapshot, which tells what was changed after it.
        ending = "undone" if run.workflow.undoes else "last"
        self._camera = Camera(execute, host.options.state_dir, run.snapshot_name, ending)

    def glance(self) -> None:
        host, sight, settings = self._host, self._sight, self._settings
        # In a resumed run, what is broken may be the update's own work.
        is_ahead = host.journal.snapshot is None and any(stage.id == HEALTH for stage in host.stages)
        entry = start_of_line(settings.workflow, settings.id, self._tags)
        now, history = self._camera.glance(entry, services=is_ahead)
        if broken := already_broken(now):
            self._note(f"Already broken, which the gate will not hold against the run: {'; '.join(broken)}.")
        if host.journal.snapshot == "" and host.pending:
            self._note(_NO_FIRST)
        if history.damaged:
            self._note(f"{history.damaged} line(s) of {self._camera.folder}/history.jsonl cannot be read.")
        sight.boot, sight.outdated = now.boot, outdated_since(history.entries, now.boot)
        sight.reboot_reasons = reboot_reasons(now, sight.outdated)
        if history.changes and host.state != "untouched" and not self._run.workflow.undoes:
            self._run.save_changes(host.name, history.changes)

    def begin(self) -> None:
        journal, holder = self._host.journal, self._settings.holder
        if self._sight.began:
            return
        self._sight.began = time.time()
        if journal.snapshot is None:
            folder = self._run.manifest["folder_digest"] if self._run.workflow == UPDATE else None
            self._camera.take_first(holder["token"], self._announcement("started"), folder=folder)
            journal.snapshot = holder["token"]
            return
        is_new_undo = self._run.workflow.undoes and not journal.steps
        self._camera.announce(self._announcement("started" if is_new_undo else "resumed"))
        if self._host.put_back and self._host.put_back.lacks_last:
            replace(self._camera, ending="last").take_last(journal.snapshot)

    def after_first_hook(self) -> None:
        """The gate comes before the operator's tasks that start these again."""
        if AFTER_HOST in self._host.options.hooks and (changes := changes_in(self._take_last())):
            stopped = (it["name"] for it in (*changes["units"], *changes["containers"]) if not it["after"])
            self._host.journal.stopped_by_hook = list(stopped)

    def gate(self) -> None:
        journal, options = self._host.journal, self._host.options
        if not self._run.workflow.is_guarded:
            return  # Such a workflow leaves services down for the next.
        expected = Expectations(
            options.health["settle"],
            may_stop=options.may_stop,
            paused=journal.stopped_by_hook,
            retired=[name for name, unit in journal.units.items() if unit.stays_down],
            started=units.watched(journal),
        )
        comparison, faults = watch(self._camera, journal.snapshot or "", expected, options.health["timeout"])
        self._take_in(comparison)
        if faults:
            raise failure(self._camera, faults)
        if self._host.put_back:
            check_is_back(self._host.put_back, comparison)

    def after_reboot(self) -> None:
        now, _ = self._camera.glance()
        if now.newest_kernel not in ("", now.kernel):
            raise UpstepError(
                f"It runs the kernel {now.kernel} after its reboot, and {now.newest_kernel} is installed.",
                fix="Make that the boot loader's default, and run again. The host is then rebooted again.",
            )

    def _look_last(self) -> None:
        """The work is over, so what goes wrong from here on is only a note."""
        try:
            if not self._sight.is_fresh and self._host.journal.snapshot is not None:
                self._take_in(self._take_last())
        except UpstepError as error:
            self._run.save_changes(self._host.name, None)
            self._sight.is_fresh = True
            self._note(f"Its changes are unknown. {error.message}")

    def end(self, outcome: str) -> None:
        host, sight, settings = self._host, self._sight, self._settings
        if not sight.began:
            return
        self._look_last()
        entry = Entry(
            settings.workflow,
            settings.id,
            self._tags,
            host.role,
            settings.holder["holder"],
            sight.began,
            time.time(),
            outcome,
            sight.boot,
            sight.outdated,
        )
        line, announcement = entry.line(self._run.changes(host.name)), self._announcement(f"ended: {outcome}")
        try:
            if not self._camera.remember(line, announcement):
                self._note(f"Its history lacks this run, since {self._camera.folder} is full.")
        except UpstepError as error:
            self._note(f"Its history lacks this run. {error.message}")
        sight.began = 0

    def _take_last(self) -> Comparison:
        return self._camera.take_last(self._host.journal.snapshot or "")

    def _take_in(self, comparison: Comparison) -> None:
        sight, now = self._sight, comparison.samples[-1]
        earlier: Collection[str] = sight.outdated if sight.boot == now.boot else ()
        sight.boot, sight.outdated = now.boot, sorted({*earlier, *outdated_in_memory(comparison)})
        sight.reboot_reasons, sight.is_fresh = reboot_reasons(now, sight.outdated), True
        self._run.save_changes(self._host.name, changes_in(comparison))
        if comparison.first is None:
            self._note(_NO_FIRST)
        if comparison.unlisted:
            self._note(f"Which packages changed is unknown: {', '.join(comparison.unlisted)} gave no list.")
        if not comparison.stored:
            self._note(f"Its last snapshot is not stored, since {self._camera.folder} is full.")

    def _announcement(self, what: str) -> str:
        settings = self._settings
        return f"{settings.workflow} '{settings.id}' {what}, by {settings.holder['holder']}"

    def _note(self, text: str) -> None:
        if text not in self._host.warnings:
            self._host.warnings.append(text)
