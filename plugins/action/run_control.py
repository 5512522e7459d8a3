"""The parts of a run that happen once, on the controller."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible.utils.display import Display

from ..module_utils._base.errors import UpstepError
from ..module_utils._base.secrets import mask
from ..module_utils._model import minor_update
from ..module_utils._model import settings as table
from ..module_utils._model.workflows import WORKFLOWS
from ..module_utils._plan.analysis.digest import plan_digest
from ..module_utils._rollout import report, status, summary
from ..module_utils._rollout.look.fleet import table_lines
from ..module_utils._rollout.minor_update import WholeReport
from ..module_utils._rollout.preflight import agreement
from ..module_utils._rollout.preflight.approval import approval_of
from ..module_utils._rollout.preflight.exclusion import excluded_hosts
from ..module_utils._rollout.preflight.matching import matching
from ..module_utils._rollout.record import record_folder
from ..module_utils._rollout.variables import Variables, plain
from ..module_utils._views.report_files import save_report
from ..plugin_utils._ansible.action import OperationAction
from ..plugin_utils._ansible.controller import current_run, forget_run, new_run


class ActionModule(OperationAction):
    """The compiler is imported late, to keep it out of the workers that Ansible forks for every task."""

    _requires_connection = False

    def operation_plan(self) -> dict[str, Any]:
        from ..module_utils._views.text import plan_text
        from ..plugin_utils._planning import compile_variables, rollouts_of

        variables = self._before_the_plan()
        workflows = variables.read(table.WORKFLOW) or list(WORKFLOWS)
        compilation = compile_variables(variables, workflows, placeholders=True)
        plan = compilation.plan
        Display().display(
            plan_text(plan, compilation.findings, batches=rollouts_of(plan, variables, self.controller))
        )
        return {"digests": {workflow.name: plan_digest(plan.of(workflow)) for workflow in plan.workflows}}

    def operation_start(self, workflow: str = "", rendered: str = "") -> None:
        from ..plugin_utils._opening import open_rendered, open_workflow

        run, variables, validating = new_run(), self.variables, self.variables.flag("__upstep_validate")
        workflow = Path(plain(rendered)).name or plain(workflow)
        try:
            variables = self._before_the_plan(external=workflow.startswith(("external_", minor_update.NAME)))
            if rendered:
                open_rendered(run, Path(plain(rendered)), variables, self.controller)
            else:
                if validating or variables.flag("__upstep_only_prefetch"):
                    workflow = agreement.one_workflow(variables, workflow, among=WORKFLOWS)
                open_workflow(run, workflow, variables, self.controller)
        except UpstepError as error:
            forget_run()
            if not (variables.values["ansible_check_mode"] or validating):
                refusal = report.blank_report(workflow, "refused", mask(str(error)))
                path = report.report_path(variables)
                refusal["record"] = record_folder(path, workflow)
                save_report(refusal, report.path_for_refusal(path))
            raise
        save = WholeReport(run, run.outline, save_report).save if run.outline else save_report
        report.Reporter(run, save).write("refused", "Pre-flight did not finish. No host was changed.")

    def _before_the_plan(self, *, external: bool = False) -> Variables:
        variables = agreement.before_the_plan(self.variables, self.controller, external=external)
        self.controller.add_plugins(variables.read(table.TRIPLEO_ANSIBLE), variables.read(table.CONFIG_DIR))
        return variables

    def operation_approve(self) -> None:
        run = current_run()
        run.approve(approval_of(run, self.variables, self.controller))

    def operation_scope(self) -> dict[str, Any]:
        """What the playbooks that have no plan must know: whom to leave alone, and what to ask about."""
        from ..plugin_utils._planning import blacklist

        variables = agreement.without_plan(self.variables, self.controller, {}).variables
        try:
            names = blacklist(variables)
        except UpstepError as error:
            # The hosts' state must be readable when the templates are not.
            Display().warning(f"DeploymentServerBlacklist is unknown. {mask(str(error))}")
            names = ()
        named = variables.read(table.WORKFLOW)
        selected = plain(variables.values["ansible_play_hosts_all"])
        chosen = set(matching(pattern, variables) if (pattern := variables.given(table.HOSTS)) else selected)
        return {
            "excluded": excluded_hosts(names, variables.values["groups"]),
            "unchosen": [host for host in selected if host not in chosen],
            "workflow": agreement.one_workflow(variables, "", among=table.WORKFLOW.type.choices)
            if named
            else "",
            "id": variables.read(table.ID),
            "report": report.report_path(variables),
        }

    def operation_status(self) -> dict[str, Any]:
        values = self.variables.values
        hostvars = values["hostvars"]
        asked = [name for name in values["ansible_play_hosts_all"] if "__upstep_scope" in hostvars[name]]
        if not asked:
            raise UpstepError("No host matches.", fix="Check the inventory, --limit and upstep_hosts.")
        scope = plain(hostvars[asked[0]]["__upstep_scope"])
        asked = [name for name in asked if name not in scope["unchosen"]]
        found = {name: plain(hostvars[name].get("__upstep_read", {})).get("journals") for name in asked}
        found |= {name: status.statuses_of_excluded(name) for name in scope["excluded"] if name in found}
        last = report.last_report(scope["report"])
        settled = status.settled_report(scope["workflow"], found, last)
        settled["fleet"] = status.fleet_of(
            found, values["groups"], dict.fromkeys(settled["owed"], settled["id"])
        )
        if not (values["ansible_check_mode"] or report.is_live(last)):
            save_report(settled, scope["report"])
        Display().display("\n".join([*table_lines(settled["fleet"]), "", *summary.summary_lines(settled)]))
        return {"summary": summary.brief(settled)}
