"""Digests of what a plan does. Hidden values, paths and line numbers are no part of them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from .._secrets import mask
from .model import Placed, Procedure


def digest_of(value: Any) -> str:
    return hashlib.sha256(mask(json.dumps(value, default=str)).encode()).hexdigest()[:16]


def _unordered(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _unordered(value[key]) for key in sorted(value, key=str)}
    return [_unordered(item) for item in value] if isinstance(value, list) else value


def _content(placed: Placed) -> list[Any]:
    task = placed.task
    sections = {name: [_content(inner) for inner in tasks] for name, tasks in placed.sections.items()}
    maps = _unordered([dict(task.arguments), dict(task.keywords)])
    return [task.name, task.module, task.free_form, maps, task.tags, placed.when, sections]


def procedure_digest(procedure: Procedure) -> str:
    steps = [[step.id, [_content(placed) for placed in step.tasks]] for step in procedure.steps]
    return digest_of([steps, _unordered(dict(procedure.role.variables))])


def plan_digest(procedures: Iterable[Procedure]) -> str:
    return digest_of([[part.workflow.name, part.role.name, procedure_digest(part)] for part in procedures])
