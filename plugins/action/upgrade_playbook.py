"""Runs the module of the same name, and tells it what the drivers' folders say."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.plugins.action import normal

from ..module_utils._model.drivers import module_environment


class ActionModule(normal.ActionModule):
    def run(self, tmp: str | None = None, task_vars: Mapping[str, Any] | None = None) -> dict[str, Any]:
        given = self._task.environment or []
        self._task.environment = [*(given if isinstance(given, list) else [given]), module_environment()]
        return dict(super().run(tmp, task_vars))
