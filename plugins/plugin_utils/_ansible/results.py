"""A task's result as a callback gets it, on every supported core."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...module_utils._model.drivers import OWN_ROLES
from ...module_utils._rollout.host.amended_file import KEEPING


@dataclass(frozen=True)
class Outcome:
    host: str
    task: str
    action: str
    values: Any
    is_upsteps: bool

    @classmethod
    def of(cls, result: Any) -> Outcome:
        # From 2.19 on, these have public names.
        host, task, values = (
            getattr(result, name if hasattr(result, name) else f"_{name}")
            for name in ("host", "task", "result")
        )
        ours = (
            task.action.endswith((".host_journal", ".run_control"))
            or f"/{OWN_ROLES.name}/_run/" in task.get_path()
            or task.name == KEEPING
        )
        return cls(
            host.get_name(), str(task.name or task.action), task.action.rpartition(".")[2], values, ours
        )
