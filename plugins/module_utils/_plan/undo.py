"""The plan of an undo: what an update from the previous folder does, but for its update tasks."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from .._model.workflows import UNDO, UPDATE
from .analysis import effects, flow
from .analysis.groups import group_needs
from .analysis.needs import needs
from .model import Plan, Procedure


def as_undo(plan: Plan) -> Plan:
    """The roles go back in the reverse order, so that no host is newer than those that it calls."""
    services = {service for role in plan.roles for service in role.services}
    return Plan(plan.roles, tuple(_back(it, services) for it in reversed(plan.of(UPDATE))))


def _back(update: Procedure, services: Collection[str]) -> Procedure:
    """The post-update tasks stay, since they give Pacemaker's bundles their configuration.

    Without a folder the tasks are those of the new templates, and none of them stays.
    """
    role = update.role
    stages = tuple(it for it in update.stages if role.deployment.config_dir and it.key not in UPDATE.lists)
    steps, uses = tuple(it for it in stages if not it.phase), tuple(flow.uses(stages, role, services))
    return replace(
        update,
        workflow=UNDO,
        lists=tuple(it for it in update.lists if steps and it.key == UPDATE.post_list),
        steps=steps,
        stages=stages,
        uses=tuple(use for use in uses if not use.step.phase),
        needs=needs((*update.setup, *stages), uses, role.deployment.folder_files),
        unit_actions=tuple(effects.unit_actions(steps)),
        pins=(),
        site_needs=tuple(group_needs(stages)),
    )
