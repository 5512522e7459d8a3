"""Take a host's lock, and record its progress in its journal."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any

from ...module_utils._errors import UpstepError
from ...module_utils._plan.flow import MODULE_FACTS
from ...module_utils._plan.workflows import CONVERGE
from . import units
from .failure import describe_failure, fails_the_batch
from .journal import Journal
from .lock import held_error, parse_lock
from .remote import Remote
from .state import Host, Run
from .tags import Selection
from .variables import Variables, plain
from .way import BEGIN, ON_FAILURE, RESTART, converge_stages


@dataclass
class Checkpoint:
    run: Run
    host: Host
    variables: Variables
    remote: Remote

    @property
    def journal(self) -> Journal:
        return self.host.surveyed_journal

    @property
    def _file_name(self) -> str:
        return Selection.current().journal_name(self.run.settings.workflow)

    def lock(self) -> None:
        settings = self.run.settings
        if not self.host.pending or settings.check_mode:
            return
        try:
            files = self.remote.lock(settings.holder, take_over=settings.take_over, journal=self._file_name)
            lock = parse_lock(files.get("lock")) or {}
            self.host.locked = lock.get("token") == settings.holder["token"]
            if not self.host.locked:
                raise held_error({**settings.holder, **lock})
            if files.get(self._file_name, "") != self.host.stored:
                raise UpstepError("Another run changed its journal during pre-flight.", fix="Run again.")
        except UpstepError as error:
            self.host.problems.append(str(error))

    def release(self) -> None:
        if self.journal.state == "running" and self.journal.updated >= self.run.settings.started:
            # The run stopped for another host's sake, between two of this one's stages.
            self.journal.state, self.journal.current = "paused", None
            self._write(release=True)
        else:
            self.remote.release(self.run.settings.holder["token"])
            self.host.locked = False

    def release_unrescued(self) -> None:
        """Record the failure of a host on which Ansible runs no more tasks. The variables are a peer's."""
        journal = self.journal
        if journal.units:
            units.observe(journal, self.remote.probe(journal.units), since=journal.updated, now=time.time())
        self._write(release=True)

    def done(self, wave: str, stage: str) -> None:
        host, journal, role = self.host, self.journal, self.run.role(self.host.role)
        host.pending[wave].remove(stage)
        following = next(iter(host.pending[wave]), None)
        if not following:
            del host.pending[wave]
        since, now = journal.updated, time.time()
        if stage == BEGIN:
            journal.digest, journal.failure, since = host.digest, None, since or now
        else:
            journal.steps = [
                *(step for step in journal.steps if step["id"] != stage),
                {"id": stage, "started": since, "ended": now},
            ]
            self._keep_variables()
            pinned = self.variables.render([pin["path"] for pin in role["pins"] if pin["step"] == stage])
            journal.pin_files = sorted({*journal.pin_files, *filter(None, pinned)})
        self._follow_units(stage, since=since, finished=True)
        if following:
            units.expect(journal, role, following, self.variables)
        journal.current, journal.state = following, "running" if host.pending else self._last_state()
        if journal.state == "done":
            journal.finished[journal.id] = journal.digest
        had_room = self._write(release=not host.pending)
        host.state = journal.state
        if not had_room and host.pending:
            raise UpstepError(
                f"{host.state_dir} is full. '{stage}' is recorded as done.", fix="Make room, and run again."
            )

    def _last_state(self) -> str:
        return "done" if self.run.workflow.phases[-1] in self.run.settings.phases else "paused"

    def failed(self, stage: str) -> dict[str, Any]:
        """Never raises: the hook and the report are still to come."""
        host, journal = self.host, self.journal
        step = self.run.role(host.role)["steps"].get(stage)
        cause = describe_failure(self.variables.values, step["tasks"] if step else ())
        host.fail(stage, cause)
        host.failed_its_batch = fails_the_batch(self.variables.values)
        if host.strategy == "lockstep" or self.run.role(host.role)["control_plane"]:
            self.run.halt(f"{host.name} failed, and its role allows no failure.")
        self.run.save(host)
        try:
            self._follow_units(stage, since=journal.updated, finished=False)
            self._write(release=False)
        except UpstepError as error:
            host.warnings.append(f"Its journal does not show the failure. {error.message}")
        return {
            "hook": host.files.get(ON_FAILURE, ""),
            "failure": {**(journal.failure or {}), "left_stopped": journal.left_stopped},
        }

    def stopped_units(self) -> list[str]:
        self._follow_units(RESTART, since=self.journal.updated, finished=False)
        return units.to_restart(self.journal)

    def _keep_variables(self) -> None:
        values = self.variables.values
        facts = values.get("ansible_facts") or {}
        for name in self.host.carried:
            if name.startswith(MODULE_FACTS) and name in facts:
                self.journal.facts[name] = plain(facts[name])
            elif name in values:
                self.journal.variables[name] = plain(values[name])

    def _follow_units(self, stage: str, *, since: float, finished: bool) -> None:
        journal, role, workflow = self.journal, self.run.role(self.host.role), self.run.workflow
        if self.run.settings.check_mode or not (journal.units or units.acts_on_units(role, self.host.way)):
            return
        names = {*journal.units, *units.names_in(role, self.host.way, self.variables, journal)}
        converged = stage in converge_stages(self.run)[-1:]
        may_have_changed = (
            converged or stage in (BEGIN, CONVERGE, RESTART) or not finished or bool(journal.left_stopped)
        )
        if not (
            may_have_changed
            or names - journal.units.keys()
            or (stage in role["steps"] and role["steps"][stage]["units"])
        ):
            return
        probe = self.remote.probe(sorted(names))
        units.enrol(journal, sorted(names), probe)
        units.expect(journal, role, stage, self.variables)
        if finished:
            final = bool(workflow.post_list) and stage.startswith(workflow.post_list)
            units.settle(journal, role, stage, self.variables, probe, final=final)
        units.observe(journal, probe, since=since, now=time.time())

    def _write(self, *, release: bool) -> bool:
        self.journal.updated = time.time()
        if self.run.settings.check_mode:
            return True
        token = self.run.settings.holder["token"]
        had_room = self.remote.write(self._file_name, self.journal.text(), token=token, release=release)
        self.host.locked &= not release
        return had_room
