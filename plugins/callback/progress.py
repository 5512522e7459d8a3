"""The `progress` callback."""

from __future__ import annotations

DOCUMENTATION = """
name: progress
type: stdout
short_description: Show the templates' tasks, the failures and how far a run is
version_added: 0.2.0
author: The Upstep maintainers
description:
  - Prints one line for each task that a host ran, and one as the host moves on to its next stage.
  - Upstep's own tasks, includes and skipped tasks are left out. Failures are shown in full.
  - Choose it with C(ANSIBLE_STDOUT_CALLBACK=upstep.openstack.progress).
extends_documentation_fragment:
  - default_callback
  - result_format_callback
"""

from typing import Any

from ansible import constants
from ansible.plugins.callback.default import CallbackModule as Default

from ..plugin_utils._ansible.results import Outcome


class CallbackModule(Default):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "upstep.openstack.progress"

    def _say_nothing(self, *arguments: Any, **options: Any) -> None:
        """A failure prints its task's heading itself."""

    v2_playbook_on_task_start = v2_playbook_on_handler_task_start = v2_playbook_on_include = _say_nothing
    v2_runner_on_skipped = v2_runner_item_on_skipped = v2_runner_item_on_ok = _say_nothing
    v2_runner_on_async_poll = v2_runner_on_async_ok = v2_playbook_on_no_hosts_matched = _say_nothing

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._play = play
        # The last play comes after the summary's text.
        if play.hosts not in (["!all"], "!all") and play.get_name() != "Summary":
            self._display.display(f"== {play.get_name()}", color=constants.COLOR_HIGHLIGHT)

    def v2_runner_on_ok(self, result: Any) -> None:
        outcome = Outcome.of(result)
        self._handle_warnings(outcome.values)
        if outcome.action == "cluster" and not outcome.values.get("changed"):
            # "Put it in standby" would read as done, where there was no need.
            return
        if outcome.action == "debug" and not outcome.is_upsteps:
            self._clean_results(outcome.values, outcome.action)
            self._display.display(f"{outcome.host}: {outcome.task}: {self._dump_results(outcome.values)}")
        elif not outcome.is_upsteps and not outcome.action.startswith("include_"):
            changed = outcome.values.get("changed")
            color = constants.COLOR_CHANGED if changed else constants.COLOR_OK
            self._display.display(
                f"{outcome.host}: {outcome.task}{' (changed)' if changed else ''}", color=color
            )
        elif outcome.values.get("next"):
            self._display.display(f"{outcome.host}: -> {outcome.values['next']}")
