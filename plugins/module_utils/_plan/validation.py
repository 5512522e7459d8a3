"""The tasks tagged `validation`: a plan of them alone, and what --tags would run beside them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from .._base.errors import UpstepError
from .._base.secrets import mask
from .._model.workflows import VALIDATION_TAG
from .analysis.harmless import is_harmless
from .analysis.needs import needs
from .model import Lineage, Occurrence, Placed, Plan, Procedure, Step, Task
from .order.stages import after_converge
from .syntax.variables import all_mentions, variables_set

_USUAL_SELECTION = (VALIDATION_TAG, "common")
_MIGRATES = re.compile(r"online_data_migrations|db[ _-]?sync|\bdb\b.*\b(?:upgrade|migrate)\b")
_MOST_NAMED = 3


def _unasked(steps: Sequence[Step]) -> Iterator[tuple[Step, Occurrence]]:
    for step in steps:
        yield from ((step, found) for found in step.occurrences() if "never" not in found.tags)


def _named(task: Task) -> str:
    return f"'{task.label}' ({task.origin.portable})"


def selection_note(procedure: Procedure) -> str:
    """Operators take these tags for a read-only check, as TripleO's manual suggests."""
    live = [found for _, found in _unasked(procedure.steps) if False not in found.remaining_when]
    selected = [found for found in live if found.tags & {*_USUAL_SELECTION, "always"}]
    changing = list(dict.fromkeys(found.task for found in selected if not is_harmless(found.task)))
    if not changing or not any(VALIDATION_TAG in found.tags for found in live):
        return ""
    migrating = {task: found[0] for task in changing if (found := _MIGRATES.search(task.script))}
    named = [
        f"{_named(task)}, which migrates a database with {command}" for task, command in migrating.items()
    ]
    others = [_named(task) for task in changing if task not in migrating]
    named += others[:_MOST_NAMED] + (
        [f"and {len(others) - _MOST_NAMED} more"] if others[_MOST_NAMED:] else []
    )
    return str(
        mask(
            f"--tags {','.join(_USUAL_SELECTION)} is not read-only here. It would run {'; '.join(named)}. "
            "The playbook upstep.openstack.validate changes nothing."
        )
    )


def only_validations(plan: Plan) -> tuple[Plan, list[str]]:
    """Keeps the validations and the tasks whose results they read. Each that is left out gets a note."""
    cut = [_cut(procedure) for procedure in plan.procedures]
    notes = list(dict.fromkeys(note for _, notes in cut for note in notes))
    if not any(procedure.steps for procedure, _ in cut):
        raise UpstepError(
            "\n".join(
                ["There is nothing to validate: no task that only reads is tagged validation.", *notes]
            ),
            fix="Use --check, which runs pre-flight and changes nothing.",
        )
    return replace(plan, procedures=tuple(procedure for procedure, _ in cut)), notes


def _cut(procedure: Procedure) -> tuple[Procedure, list[str]]:
    sources: dict[str, set[tuple[Step, Task]]] = {}
    kept: set[tuple[Step, Task]] = set()
    notes = []
    for step, found in _unasked([step for step in procedure.steps if not after_converge(step)]):
        read = {name for mention in all_mentions(found) for name in mention.variables | mention.members}
        needed = {(step, found.task)}.union(*(sources[name] for name in read & sources.keys()))
        for name in variables_set(found.task):
            sources[name] = sources.get(name, set()) | needed
        if VALIDATION_TAG in found.tags and False not in found.remaining_when:
            doubtful = sorted({_named(task) for _, task in needed if not is_harmless(task)})
            kept |= set() if doubtful else needed
            if doubtful:
                cause = "it" if not is_harmless(found.task) else f"it needs {doubtful[0]}, which"
                notes.append(mask(f"Not validated: {_named(found.task)}, since {cause} may change the host."))
    whole = (replace(step, tasks=_kept(step.tasks, step, kept)) for step in procedure.steps)
    steps = tuple(step for step in whole if step.tasks)
    tasks = {task for _, task in kept}
    uses = tuple(use for use in procedure.uses if use.reader.task in tasks)
    groups = [need for need in procedure.site_needs if need.kind == "group" and _any_of(need.users, tasks)]
    return replace(
        procedure,
        steps=steps,
        stages=steps,
        uses=uses,
        needs=needs((*procedure.setup, *steps), uses, procedure.role.deployment.folder_files),
        unit_actions=(),
        pins=(),
        stage_omissions=(),
        site_needs=tuple(groups),
    ), notes


def _any_of(users: Sequence[Lineage], tasks: Collection[Task]) -> bool:
    return any(user.task in tasks for user in users)


def _kept(tasks: Sequence[Placed], step: Step, kept: Collection[tuple[Step, Task]]) -> tuple[Placed, ...]:
    found = []
    for placed in tasks:
        sections = {name: _kept(inner, step, kept) for name, inner in placed.sections.items()}
        if (step, placed.task) in kept or sections.get("block") or sections.get("always"):
            left = {name: inner for name, inner in sections.items() if inner or name == "block"}
            found.append(replace(placed, sections=left))
    return tuple(found)
