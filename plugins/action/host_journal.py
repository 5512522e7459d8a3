"""The parts of a run that read or write one host's lock and journal."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..plugin_utils._run.action import OperationAction
from ..plugin_utils._run.checkpoint import Checkpoint
from ..plugin_utils._run.failure import describe_failure, fails_the_batch
from ..plugin_utils._run.remote import DEFAULT_STATE_DIR, Remote
from ..plugin_utils._run.state import Run
from ..plugin_utils._run.status import host_status
from ..plugin_utils._run.survey import survey


class ActionModule(OperationAction):
    def _execute(self, argv: list[str], stdin: str) -> Mapping[str, Any]:
        if self._is_pipelining_enabled("new"):
            # Standard input reaches the host as it is, so no Python need start there.
            return dict(self._low_level_execute_command(shlex.join(argv), in_data=stdin.encode()))
        task = self._task
        saved = task.no_log, task.check_mode
        # A journal may hold secrets, which the module would send to syslog. Under --check we only read.
        task.no_log, task.check_mode = True, False
        try:
            result = self._execute_module(
                module_name="ansible.builtin.command",
                module_args={"argv": argv, "stdin": stdin, "expand_argument_vars": False},
                task_vars=self.variables.values,
            )
        finally:
            task.no_log, task.check_mode = saved
        return dict(result)

    @contextmanager
    def _checkpoint(self, name: str = "") -> Iterator[Checkpoint]:
        run = Run.current()
        host = run.host(name or self.variables.host)
        try:
            yield Checkpoint(run, host, self.variables, Remote(self._execute, host.state_dir))
        finally:
            run.save(host)

    def operation_status(self, workflow: str, id: str = "") -> dict[str, Any]:
        remote = Remote(self._execute, self.variables.text("upstep_state_dir", DEFAULT_STATE_DIR))
        return {"journal": host_status(self.variables.host, remote, workflow=workflow, run_id=id)}

    def operation_survey(self) -> dict[str, Any]:
        with self._checkpoint() as point:
            return survey(point.run, point.host, self.variables, self._execute)

    def operation_unfit(self) -> None:
        with self._checkpoint() as point:
            failure = describe_failure(self.variables.values)
            point.host.failed_its_batch = fails_the_batch(self.variables.values)
            if failure["task"]:
                point.host.problems.append(f"'{failure['task']}' failed: {failure['message']}")

    def operation_lock(self) -> None:
        with self._checkpoint() as point:
            point.lock()

    def operation_done(self, wave: str, stage: str) -> None:
        with self._checkpoint() as point:
            point.done(wave, stage)

    def operation_failed(self, stage: str) -> dict[str, Any]:
        with self._checkpoint() as point:
            return point.failed(stage)

    def operation_stopped_units(self) -> dict[str, Any]:
        with self._checkpoint() as point:
            return {"units": point.stopped_units()}

    def operation_release(self) -> None:
        with self._checkpoint() as point:
            point.release()

    def operation_release_unrescued(self, host: str) -> None:
        with self._checkpoint(host) as point:
            point.release_unrescued()
