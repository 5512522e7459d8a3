"""Runs one of the nova roles' checks on the controller."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils._base.errors import UpstepError
from ..module_utils._drivers.nova import commands, database, preflight, running
from ..module_utils._drivers.nova.verdict import Verdict
from ..module_utils._rollout.variables import Variables
from ..plugin_utils._ansible.templating import templater
from ..plugin_utils._nova_options import check_options

_CHECKS: dict[str, Callable[..., Verdict]] = {
    "host": preflight.check_host,
    "fleet": preflight.check_fleet,
    "installed": preflight.check_installed,
    "pinned": running.check_pinned,
    "unpinned": running.check_unpinned,
    "upgrade_check": commands.upgrade_check,
    "online_migrations": commands.online_migrations,
    "cells": database.check_cells,
    "database_record": database.check_record,
}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        _, options = self.validate_argument_spec(
            {
                "check": {"required": True, "choices": list(_CHECKS)},
                "facts": {"type": "dict", "required": True},
            }
        )
        try:
            if options["check"] == "host":
                check_options(Variables(task_vars or {}, templater(self._templar)))
            verdict = _CHECKS[options["check"]](**options["facts"])
        except UpstepError as error:
            verdict = Verdict([str(error)])
        return {
            "changed": False,
            "failed": bool(verdict.refusals),
            "msg": "\n".join(verdict.refusals),
            "warnings": verdict.warnings,
        }
