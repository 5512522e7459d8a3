"""Take a host's lock, and record its progress in its journal."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Any

from ..._base.errors import UpstepError
from ..._model.stages import BATCHED, BEFORE_HOST, FINISH, HEALTH, ON_FAILURE, RESTART, SINGLY
from ..._model.workflows import CONVERGE
from ..look.witness import Witness
from ..state import Run
from ..variables import Variables, plain
from . import memory, others, skips, units
from .failure import describe_failure
from .journal import Journal
from .lock import held_error, parse_lock
from .model import Host
from .remote import Execute, Remote


class Checkpoint:
    def __init__(self, run: Run, host: Host, variables: Variables, execute: Execute) -> None:
        self.run, self.host, self.variables = run, host, variables
        self.settings, self.journal, self.role = run.settings, host.journal, run.role(host.role)
        self.remote = Remote(execute, host.options.state_dir)
        self.witness = Witness(run, host, execute)
        self._file_name = run.journal_name
        self._units = units.Units(host.journal, self.role, variables, self.settings.selection)

    def lock(self) -> None:
        settings, host = self.settings, self.host
        # First, so that it is released even if its answer never comes.
        host.locked = True
        self.run.save(host)
        try:
            take_over = settings.take_over or host.dead_token
            files = self.remote.lock(settings.holder, take_over=take_over, journal=self._file_name)
            lock = parse_lock(files.get("lock")) or {}
            host.locked = lock.get("token") == settings.holder["token"]
            if not host.locked:
                raise held_error({**settings.holder, **lock})
            if host.stored not in (None, files.get(self._file_name, "")):
                raise UpstepError("Another run changed its journal during pre-flight.", fix="Run again.")
        except UpstepError as error:
            host.problems.append(str(error))

    def record(self, stage: str) -> None:
        """With no stage, the host's turn begins."""
        host, journal = self.host, self.journal
        since, now = journal.updated or time.time(), time.time()
        done = host.pending.pop(0) if stage else None
        following = host.pending[0] if host.pending else None
        if done is None:
            journal.digest, journal.failure = host.digest, None
            journal.host, journal.run = host.name, self.settings.holder["token"]
            if not self.settings.check_mode:
                self.witness.begin()
        elif following and (
            done.round.style != following.round.style or done.round.style in (BATCHED, SINGLY)
        ):
            following = None  # Other hosts come first.
        if done and stage != FINISH:
            journal.steps = [step for step in journal.steps if step["id"] != stage]
            journal.steps.append({"id": stage, "started": since, "ended": now})
            memory.keep_values(self.run, host, done, self.variables)
            left_out = skips.left_out_by_tags(self.role, stage, self.settings.selection)
            journal.skipped = list(dict.fromkeys([*journal.skipped, *left_out]))
            others.settle(journal, self.role, stage, self.variables, self.settings.selection)
        journal.current = following.id if following else None
        host.sight.is_fresh &= stage in (HEALTH, FINISH) and not following
        # These may have started or stopped anything.
        converged = (
            done is not None and done.phase == CONVERGE and not (following and following.phase == CONVERGE)
        )
        self._look(
            stage,
            since=since,
            finished=True,
            anyway=not done or converged or RESTART in (stage, journal.current),
        )
        if stage == BEFORE_HOST and not self.settings.check_mode:
            self.witness.after_first_hook()
        if converged:
            journal.down.pop("container", None)
        if following:
            self._units.expect(following.id)
            others.expect(journal, self.role, following.id, self.variables, self.settings.selection)
        journal.state = "running" if host.pending else "paused"
        if not host.pending and self.run.workflow.phases[-1] in self.settings.phases:
            journal.state, journal.down = "done", {}
            journal.finished |= {} if self.run.workflow.undoes else {journal.id: journal.digest}
            memory.forget_values(host)
        if not host.pending:
            # First, since no later run comes back to a host whose journal says done.
            self.witness.end(journal.state)
        had_room = self._write(release=not host.pending)
        host.state = journal.state
        if not had_room and host.pending:
            raise UpstepError(
                f"{host.options.state_dir} is full. '{stage or 'Its start'}' is recorded as done.",
                fix="Make room, and run again.",
            )

    def failed(self) -> dict[str, Any]:
        """Never raises: the hook and the report are still to come."""
        host, journal = self.host, self.journal
        entries = memory.entries_of(self.run, host, host.step)
        was_asking = bool(host.pending) and host.pending[0].only_asks
        host.fail(plain(describe_failure(self.variables.values, entries, self.run.log.of(host.name))))
        memory.note_attempt(self.run, host, self.variables)
        failure = journal.failure or {}
        if was_asking:
            self._hold(failure["message"] or f"'{failure['task']}' failed.")
        self.run.save(host)
        try:
            self._look_at_everything()
            self._write(release=False)
        except UpstepError as error:
            host.warnings.append(f"Its journal does not show the failure. {error.message}")
        self.witness.end("held" if host.held else "failed")
        failure = {**failure, "left_stopped": host.journal.left_stopped}
        return {"hook": host.options.hooks.get(ON_FAILURE, ""), "failure": failure}

    def _hold(self, reason: str) -> None:
        host, journal = self.host, self.journal
        host.held, asking = reason, {stage.id for stage in host.stages if stage.only_asks}
        if self.run.workflow.undoes and set(journal.done) <= asking:
            # Nothing has gone back, so what the journal said before still holds.
            self.journal = host.journal = Journal.parse(host.stored or "", path=self._file_name)
            host.state = host.journal.state if host.journal.is_half_done else "untouched"
        elif not host.resumed and set(journal.done) <= asking:
            host.state, journal.state, journal.steps, journal.failure = "untouched", "paused", [], None

    def save(self) -> None:
        """In the middle of a stage, whose start the journal's time still marks."""
        began = self.journal.updated
        self._write(release=False)
        self.journal.updated = began

    def release(self) -> None:
        host, journal = self.host, self.journal
        if host.state == "running":
            # The run ended for another host's sake, between two of this one's stages.
            host.state, journal.state, journal.current = "paused", "paused", None
        # Ansible may have failed it along with another host, so that its journal has yet to say so.
        if host.batch is not None:
            memory.note_attempt(self.run, host, self.variables)
            with suppress(UpstepError):
                self._look_at_everything()
                self._write(release=True)
                host.state = journal.state if host.state == "unreachable" else host.state
        if host.locked:
            self.remote.release(self.settings.holder["token"])
            host.locked = False
        self.witness.end(host.state)

    def _look_at_everything(self) -> None:
        journal = self.journal
        stage = (journal.failure or {}).get("step") or journal.current or ""
        self._look(stage, since=journal.updated, finished=False, anyway=True)
        if journal.before and not self.settings.check_mode:
            others.observe(journal, self.remote.others())

    def _look(self, stage: str, *, since: float, finished: bool, anyway: bool) -> None:
        journal, ids = self.journal, [stage.id for stage in self.host.stages]
        if self.settings.check_mode:
            return
        is_first = not stage and finished and journal.before is None
        if is_first and (self.run.workflow.undoes or others.may_stop_any(self.role)):
            journal.before = self.remote.others()
        if not (journal.units or units.acts_on_units(self.role, ids, self.settings.selection)):
            return
        names = {*journal.units, *self._units.names_in(ids)}
        acted = stage in self.role["steps"] and self.role["steps"][stage]["units"]
        if anyway or acted or journal.left_stopped or names - journal.units.keys():
            probe = self.remote.probe(sorted(names))
            self._units.enrol(sorted(names), probe)
            if stage and (finished or journal.state != "paused"):
                self._units.expect(stage)
            if finished:
                post_list = self.run.workflow.post_list
                self._units.settle(stage, probe, final=bool(post_list) and stage.startswith(post_list))
            units.observe(journal, probe, since=since, now=time.time())

    def _write(self, *, release: bool) -> bool:
        """False if the state folder was full."""
        self.journal.updated = time.time()
        if self.settings.check_mode:
            return True
        token = self.settings.holder["token"]
        had_room, stop = self.remote.write(self._file_name, self.journal.text(), token=token, release=release)
        self.host.locked &= not release
        self.host.stop = self.host.stop or stop
        return had_room
