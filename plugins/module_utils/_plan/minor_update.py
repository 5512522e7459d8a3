"""Which parts of a minor update a site has."""

from __future__ import annotations

from .._base.phrases import named
from .._base.secrets import mask
from .._model import minor_update as model
from .model import Lineage, Plan


def outline(plan: Plan) -> model.Outline | None:
    """None unless the plan has both workflows, and a config-download folder."""
    nodes, external = (
        [procedure for procedure in plan.procedures if procedure.workflow.name == name]
        for name in model.WORKFLOWS
    )
    if not (nodes and nodes[0].role.deployment.config_dir and set(model.WORKFLOWS) <= set(plan.asked)):
        return None
    tasks = [found for procedure in external for _, found in procedure.all_occurrences()]
    parts = {
        name: part
        for name, part in model.PARTS.items()
        if not part.tag or any(_is_in(part, found) for found in tasks)
    }
    strays = {
        mask(f"'{found.task.label}' ({found.task.origin.portable})"): None
        for procedure in external
        for _, found in procedure.occurrences()
        if not (found.tags & {"never", "always"} or any(_is_in(part, found) for part in parts.values()))
    }
    unrun = f"No part runs {named(list(strays))}. To run every external task: upstep run external_update"
    return {
        "parts": [{"name": name, "title": it.title, "command": _command(it)} for name, it in parts.items()],
        "before": list(model.BEFORE),
        "after": [unrun, *model.AFTER] if strays else list(model.AFTER),
    }


def _is_in(part: model.Part, found: Lineage) -> bool:
    task = found.task
    imported = str(task.arguments.get("name", "")) if task.action == "import_role" else None
    return part.tag in found.tags or (imported or "-").replace("-", "_") == part.role


def _command(part: model.Part) -> str:
    return f"upstep run {part.workflow}" + (part.tag and f" -- --tags {part.tag}")
