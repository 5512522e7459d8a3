"""The parts of a run that happen once, on the controller."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

from ansible.utils.display import Display

from ..module_utils._errors import UpstepError
from ..module_utils._plan.workflows import WORKFLOWS
from ..module_utils._secrets import mask
from ..plugin_utils._run import progress, report, schedule, status
from ..plugin_utils._run.action import OperationAction
from ..plugin_utils._run.exclusion import excluded_hosts
from ..plugin_utils._run.parsing import parse_task_file
from ..plugin_utils._run.state import Run
from ..plugin_utils._run.supplied import missing_groups
from ..plugin_utils._run.variables import plain


def _say(lines: Iterable[str]) -> None:
    Display().display("\n".join(lines))


class ActionModule(OperationAction):
    _requires_connection = False

    def operation_plan(self) -> dict[str, Any]:
        # The compiler is imported late, to keep it out of the workers that Ansible forks for every task.
        from ..plugin_utils._run.preview import preview

        text, digests = preview(self.variables, self.variables.items("upstep_workflow") or list(WORKFLOWS))
        _say([text])
        return {"digests": digests}

    def operation_start(self, workflow: str = "", rendered: str = "") -> dict[str, Any]:
        from ..plugin_utils._run.start import start

        check_mode = bool(self.variables.values["ansible_check_mode"])
        try:
            run = start(self.variables, workflow=workflow, rendered=rendered, check_mode=check_mode)
        except UpstepError as error:
            if not check_mode:
                refusal = report.blank_report(
                    workflow or rendered.rpartition("/")[2], "refused", mask(str(error))
                )
                report.save_report(refusal, report.report_path(self.variables))
            raise
        report.write_report(run, "refused", "Pre-flight did not finish. No host was changed.")
        return {"groups": missing_groups(run, self.variables.values["groups"])}

    def operation_approve(self) -> None:
        run = Run.current()
        try:
            schedule.approve(run, self.variables, partial(parse_task_file, self._task, self._loader))
        except UpstepError as error:
            report.write_report(run, "refused", str(error))
            raise
        report.write_report(run, "running")

    def operation_confirm(self) -> None:
        _say(list(progress.confirm_locks(Run.current(), self.variables.values["ansible_play_batch"])))

    def operation_begin_batch(self, wave: str) -> dict[str, Any]:
        stages, line = progress.begin_batch(Run.current(), wave, self.variables.values["ansible_play_batch"])
        _say([line])
        return {"stages": stages}

    def operation_end_batch(self, wave: str) -> dict[str, Any]:
        run = Run.current()
        progress.end_batch(run, wave, self.variables.values["ansible_play_batch"])
        return {"halted": bool(run.halted)}

    def operation_finish(self) -> dict[str, Any]:
        run = Run.current()
        return self._told(report.write_report(run, progress.outcome(run), run.halted))

    def operation_excluded(self) -> dict[str, Any]:
        from ..plugin_utils._run.planning import blacklist

        try:
            names = blacklist(self.variables)
        except UpstepError as error:
            # The hosts' state must be readable when the templates are not.
            Display().warning(f"DeploymentServerBlacklist is unknown. {mask(str(error))}")
            names = ()
        return {"hosts": excluded_hosts(names, self.variables.values["groups"])}

    def operation_status_options(self) -> dict[str, Any]:
        last = status.last_report(report.report_path(self.variables))
        return {
            "workflow": self.variables.choice(
                "upstep_workflow", tuple(WORKFLOWS), last.get("workflow", "upgrade")
            )
        }

    def operation_status(self) -> dict[str, Any]:
        hostvars = self.variables.values["hostvars"]
        asked = [
            name
            for name in self.variables.values["ansible_play_hosts_all"]
            if "__upstep_status" in hostvars[name]
        ]
        if not asked:
            raise UpstepError("No host matches.", fix="Check the inventory, --limit and upstep_hosts.")
        found = {name: plain(hostvars[name].get("upstep_journal")) or None for name in asked}
        for name in set(hostvars[asked[0]]["__upstep_excluded"]["hosts"]) & set(asked):
            found[name] = status.entry_of_excluded(name)
        workflow = str(hostvars[asked[0]]["__upstep_status"]["workflow"])
        path = report.report_path(self.variables)
        settled = status.settled_report(workflow, found, status.last_report(path))
        if not self.variables.values["ansible_check_mode"]:
            report.save_report(settled, path)
        return self._told(settled)

    @staticmethod
    def _told(written: dict[str, Any]) -> dict[str, Any]:
        _say(report.summary_lines(written))
        brief = {key: written[key] for key in ("workflow", "id", "digest", "outcome", "message", "resume")}
        return {"summary": {**brief, "hosts": report.counts(written)}}
