"""The plan that the playbook upstep.openstack.plan shows."""

from __future__ import annotations

from collections.abc import Sequence

from ...module_utils._plan.digest import plan_digest
from ...module_utils._render.text import plan_text
from .planning import compile_variables
from .rollouts import rollouts
from .variables import Variables


def preview(variables: Variables, workflows: Sequence[str]) -> tuple[str, dict[str, str]]:
    """The plan as text, and each workflow's digest."""
    compilation = compile_variables(variables, workflows, placeholders=True)
    plan = compilation.plan
    digests = {workflow.name: plan_digest(plan.of(workflow)) for workflow in plan.workflows}
    return plan_text(plan, compilation.findings, batches=rollouts(plan, variables)), digests
