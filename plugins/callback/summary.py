"""The `summary` callback."""

from __future__ import annotations

DOCUMENTATION = """
name: summary
type: stdout
short_description: Show only how far a run is, and its summary
version_added: 0.3.0
author: The Upstep maintainers
description:
  - Prints no task and no recap. The summary tells of a failure, and the run's log has every task.
  - The C(upstep) command uses it. Choose it with C(ANSIBLE_STDOUT_CALLBACK=upstep.openstack.summary).
"""

from typing import Any

from ansible import constants
from ansible.plugins.callback import CallbackBase

from ..plugin_utils._ansible.controller import has_run
from ..plugin_utils._ansible.reserved_names import accept_tripleos
from ..plugin_utils._ansible.results import Outcome


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "upstep.openstack.summary"
    _is_summed_up = False

    def v2_playbook_on_start(self, playbook: Any) -> None:
        accept_tripleos()

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._is_summed_up = play.get_name() == "Summary"

    def v2_runner_on_ok(self, result: Any) -> None:
        outcome = Outcome.of(result)
        if outcome.action == "assert" and not has_run():
            self._display.display(str(outcome.values.get("msg", "")))

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        outcome = Outcome.of(result)
        # No summary follows a run that could not start.
        if not (ignore_errors or self._is_summed_up) and (outcome.action == "run_control" or not has_run()):
            host = "" if outcome.action in ("run_control", "assert") else f"{outcome.host}: "
            message = outcome.values.get("msg") or f"'{outcome.task}' failed."
            self._display.display(f"{host}{message}", color=constants.COLOR_ERROR)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        if not has_run():
            self._display.display(
                f"{Outcome.of(result).host} cannot be reached.", color=constants.COLOR_ERROR
            )
