"""The parts of a run that read or write one host's lock and journal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..module_utils._model import settings
from ..module_utils._rollout.host.checkpoint import Checkpoint
from ..module_utils._rollout.host.failure import describe_failure
from ..module_utils._rollout.host.lock import who
from ..module_utils._rollout.host.prefetch import Prefetch
from ..module_utils._rollout.host.remote import Remote
from ..module_utils._rollout.preflight.survey import survey, survey_member
from ..module_utils._rollout.status import host_status, host_statuses
from ..module_utils._rollout.undo.put_back import prove, put_back
from ..module_utils._rollout.variables import plain
from ..plugin_utils._ansible.action import OperationAction
from ..plugin_utils._ansible.controller import current_run


class ActionModule(OperationAction):
    @contextmanager
    def _checkpoint(self, *, patient: bool = False) -> Iterator[Checkpoint]:
        run = current_run()
        host = run.host(self.variables.host)
        seconds = self.variables.agreeing(run.settings.agreed).read(settings.RECONNECT_TIMEOUT)
        execute = self.reconnecting(seconds) if patient and not run.is_interrupted else self.execute
        try:
            yield Checkpoint(run, host, self.variables, execute)
        finally:
            run.save(host)

    def _remote(self) -> Remote:
        return Remote(self.execute, self.variables.read(settings.STATE_DIR))

    def operation_status(self, workflow: str, id: str = "") -> dict[str, Any]:
        return {"journal": host_status(self.variables.host, self._remote(), workflow=workflow, run_id=id)}

    def operation_statuses(self, id: str = "") -> dict[str, Any]:
        return {"journals": host_statuses(self.variables.host, self._remote(), run_id=id)}

    def operation_stop(self) -> dict[str, Any]:
        request = f"A stop was asked for by {who(self.variables)}."
        return {
            "changed": not self.variables.values["ansible_check_mode"] and self._remote().ask_to_stop(request)
        }

    def operation_survey(self, failed: bool = False) -> dict[str, Any]:
        with self._checkpoint() as point:
            if not failed:
                return survey(point.run, point.host, self.variables, self.controller, self.execute)
            if (failure := plain(describe_failure(self.variables.values)))["task"]:
                point.host.problems.append(f"'{failure['task']}' failed: {failure['message']}")
            return {}

    def operation_member(self) -> None:
        survey_member(current_run(), self.variables, self.execute)

    def operation_lock(self) -> None:
        with self._checkpoint() as point:
            point.lock()

    def operation_before_downloads(self) -> dict[str, Any]:
        with self._checkpoint() as point:
            prove(point.host, self.execute)
            packages = Prefetch(point.host, self.variables, point.remote).packages()
            return {"packages": packages, "drivers": point.host.prefetchers}

    def operation_after_downloads(self) -> None:
        with self._checkpoint() as point:
            results = plain(self.variables.values["__upstep_downloaded"]).get("results", ())
            Prefetch(point.host, self.variables, point.remote).finish(results)

    def operation_record(self, stage: str = "") -> dict[str, Any]:
        with self._checkpoint(patient=True) as point:
            point.record(plain(stage))
            return {"next": point.host.step}

    def operation_put_back(self) -> dict[str, Any]:
        with self._checkpoint() as point:
            if wanted := point.host.put_back:
                put_back(point.host, wanted, self.execute)
            return {"changed": True}

    def operation_gate(self) -> None:
        with self._checkpoint(patient=True) as point:
            point.witness.gate()

    def operation_booted(self) -> None:
        with self._checkpoint(patient=True) as point:
            point.witness.after_reboot()

    def operation_failed(self) -> dict[str, Any]:
        with self._checkpoint(patient=True) as point:
            return point.failed()

    def operation_release(self) -> None:
        with self._checkpoint(patient=True) as point:
            point.release()
