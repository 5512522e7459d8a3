"""The `rehearsal` callback."""

from __future__ import annotations

DOCUMENTATION = """
name: rehearsal
type: aggregate
short_description: Write down the end of each task of a rehearsal
version_added: 0.3.0
author: The Upstep maintainers
description:
  - It is internal, and may change in any release.
"""

import json
import time
from pathlib import Path
from typing import Any

from ansible.plugins.callback import CallbackBase

from ..module_utils._model.rehearsal import AGAIN_VARIABLE, TASK_VARIABLE
from ..plugin_utils._ansible.hearing import stage_of
from ..plugin_utils._ansible.results import Outcome


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "upstep.openstack.rehearsal"
    CALLBACK_NEEDS_ENABLED = True

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        variables = task.get_vars()
        self._task = {"stage": stage_of(task), "task": variables.get(TASK_VARIABLE), "started": time.time()}
        self._task["again"] = bool(variables.get(AGAIN_VARIABLE))

    def v2_runner_on_ok(self, result: Any) -> None:
        self._write("ok", "")

    def v2_runner_on_skipped(self, result: Any) -> None:
        conditions = (item["false_condition"] for item in _items(result) if "false_condition" in item)
        self._write(
            "skipped", next((f"when: {' '.join(str(it).split())}" for it in conditions), "its loop is empty")
        )

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        items = _items(result)
        failed = next((item for item in items if item.get("failed")), items[0])
        texts = (failed.get("msg"), failed.get("stderr") or failed.get("stdout"))
        self._write("failed", "\n".join(map(str, filter(None, texts))) or "Its failed_when holds.")

    v2_runner_on_unreachable = v2_runner_on_failed

    def _write(self, outcome: str, message: str) -> None:
        end = {**self._task, "outcome": outcome, "message": message, "ended": time.time()}
        with Path("tasks.jsonl").open("a", encoding="utf-8") as log:
            print(json.dumps(end), file=log)


def _items(result: Any) -> list[Any]:
    values = Outcome.of(result).values
    return [item for item in values.get("results") or () if isinstance(item, dict)] or [values]
