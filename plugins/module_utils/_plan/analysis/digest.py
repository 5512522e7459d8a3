"""Digests of what a plan does. Hidden values, paths and line numbers are no part of them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import Any

from ..._base.digest import digest_of
from ..._base.secrets import map_strings
from ..model import Placed, Plan, Procedure, Step


def _unordered(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _unordered(value[key]) for key in sorted(value, key=str)}
    return [_unordered(item) for item in value] if isinstance(value, list) else value


def _content(placed: Placed) -> list[Any]:
    task = placed.task
    sections = {name: [_content(inner) for inner in tasks] for name, tasks in placed.sections.items()}
    maps = _unordered([dict(task.arguments), dict(task.keywords)])
    return [task.name, task.module, task.free_form, maps, task.tags, placed.when, sections]


def _step(step: Step) -> list[Any]:
    variables = [_unordered(dict(step.variables))] if step.variables else []
    return [step.id, [_content(placed) for placed in step.tasks], *variables]


def site_data(procedure: Procedure) -> list[Any]:
    """What decides the outcome of converge, though no task shows it."""
    deployment = procedure.role.deployment
    return list(filter(None, [deployment.folder_digest, _unordered(dict(deployment.images))]))


def procedure_digest(procedure: Procedure) -> str:
    steps = list(map(_step, (*procedure.setup, *procedure.stages)))
    return digest_of([steps, _unordered(dict(procedure.role.variables)), *site_data(procedure)])


def former_digests(procedure: Procedure) -> list[str]:
    """What version 1 of run.json had for the same tasks, so that a run begun with it can resume.

    It covered no images, left netaddr's filters their short names, and lacked these variables' values.
    """
    steps = list(map(_step, procedure.stages))
    short = map_strings(steps, lambda text: text.replace("ansible.utils.", ""))
    variables = {
        name: value for name, value in procedure.role.variables.items() if name != "tripleo_redhat_enforce"
    }
    unprepared = {name: "" if name == "stack_update_type" else value for name, value in variables.items()}
    spellings = product((steps, short), (variables, unprepared))
    return sorted({digest_of([tasks, _unordered(given)]) for tasks, given in spellings})


def released_digests(plan: Plan, procedure: Procedure, *, published: bool) -> tuple[list[str], list[str]]:
    """Earlier releases' digests: those of this very plan, and those that say only that its tasks match.

    They hid less, so whoever has the rest of the tasks could test guesses at a password. In files that are
    ``published`` there are only those that also cover a folder's data, which such a reader lacks.
    """
    has_folder = bool(procedure.role.deployment.config_dir)
    twins = [
        twin
        for twin in (plan.as_released() if has_folder or not published else ())
        if (twin.workflow, twin.role.name) == (procedure.workflow, procedure.role.name)
    ]
    return list(map(procedure_digest, twins)), former_digests(
        twins[0] if twins and not has_folder else procedure
    )


def plan_digest(procedures: Iterable[Procedure]) -> str:
    return digest_of([[part.workflow.name, part.role.name, procedure_digest(part)] for part in procedures])
