"""The stages that a config-download folder's playbooks run around the steps, converge among them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..._base.errors import UpstepError
from ..._base.yaml_text import has_jinja
from ..._model.script import Script, Slot, Stage
from ..._model.workflows import CONVERGE, SETUP, Workflow, phase_of
from ..model import Lineage, Omission, Placed, Position, Step, Task
from ..syntax.reading import read_task
from ..syntax.repairs import Vocabulary, repaired
from .conditions import Moment, is_switched_off, what_remains
from .placement import RUNNABLE_FAULTS

SERVICE = "config-download"
_FROM_THE_LOOP = ("step", "release")
_CONVERGING, _AFTER_CONVERGE = 1, 2


def _position(workflow: Workflow, step: Step | Slot, releases: Sequence[str]) -> Position:
    """Of a list's step. A step beyond TripleO's range runs after converge."""
    after = bool(workflow.post_list) and (step.key == workflow.post_list or getattr(step, "late", False))
    release = releases.index(step.release) if step.release in releases and step.number is not None else 0
    return _AFTER_CONVERGE * after, workflow.keys.index(step.key), release, step.number or 0, 1


class Stages:
    """One role's script. Without a folder it is empty, and leaves the steps as they are."""

    def __init__(self, script: Script, workflow: Workflow, releases: Sequence[str]) -> None:
        self._script, self._workflow, self._releases = script, workflow, releases
        self._read = {id(part): _tasks_of(part) for part in script.parts if isinstance(part, Stage)}
        self._slots = [part for part in script.parts if isinstance(part, Slot)]
        self._names: set[str] = set()

    @property
    def tasks(self) -> Iterator[Task]:
        return (task for tasks in self._read.values() for task in tasks)

    def fitted(self, step: Step, vocabulary: Vocabulary) -> Step:
        """A list's step in its position, with the variables and the conditions that the playbook gives it."""
        step = replace(step, position=_position(self._workflow, step, self._releases))
        own = [slot for slot in self._slots if slot.key == step.key]
        exact = [slot for slot in own if slot.number == step.number and slot.release in ("", step.release)]
        slot = next(iter(exact or own[-1:] or self._slots), None)
        if slot is None:
            return step
        step = replace(step, variables={k: v for k, v in slot.variables.items() if k not in _FROM_THE_LOOP})
        if not (own and slot.when):
            return step
        guard = repaired(
            read_task({"when": list(slot.when), "block": []}, service=SERVICE, origin=slot.origin), vocabulary
        )
        # The playbook picks the bootstrap node, which need not be the one that Upstep would.
        return replace(step, tasks=(Placed(guard, guard.when, {"block": step.tasks}),), bootstrap_only=False)

    def steps(self, vocabulary: Vocabulary) -> Iterator[Step]:
        parts = self._script.parts
        for index, stage in enumerate(parts):
            if isinstance(stage, Stage):
                following = next((part for part in parts[index:] if isinstance(part, Slot)), None)
                past_post = any(
                    isinstance(part, Slot) and part.key == self._workflow.post_list for part in parts[:index]
                )
                phase, place = self._phase(following, past_post)
                tasks = [repaired(task, vocabulary) for task in self._read[id(stage)]]
                if phase == CONVERGE and stage.tags and not _has_never(tasks):
                    # Converge does not run under --tags, so these serve --skip-tags and wake nothing.
                    tasks = [
                        Task(
                            stage.origin,
                            SERVICE,
                            stage.name,
                            tags=stage.tags,
                            sections={"block": tuple(tasks)},
                        )
                    ]
                step = self._step(stage, tasks, phase, place)
                yield from (
                    [step] if any(False not in found.remaining_when for found in step.occurrences()) else ()
                )

    def _phase(self, following: Slot | None, past_post: bool) -> tuple[str, Position]:
        workflow = self._workflow
        if (
            workflow.post_list
            and not past_post
            and (following is None or following.key == workflow.post_list)
        ):
            return CONVERGE, (_CONVERGING, 0, 0, 0, 0)
        if following is None:
            return workflow.phases[-1], (
                _AFTER_CONVERGE * bool(workflow.post_list),
                len(workflow.keys),
                0,
                0,
                0,
            )
        section, key, release, number, _ = _position(workflow, following, self._releases)
        return phase_of(following.key), (section, key, release, number, 0)

    def _step(self, stage: Stage, tasks: Sequence[Task], phase: str, place: Position) -> Step:
        moment = _moment(stage.variables, Moment())
        number = int(moment.step) if str(moment.step).isdecimal() and moment.step is not None else None
        name = re.sub(r"\W+", "_", stage.name.lower()).strip("_")
        key = base = re.sub(rf"(_for)?(_step)?_{number}$", "", name) or "tasks"
        count = 1
        while (taken := f"{phase_of(key)} {moment.release} {number}") in self._names or phase_of(
            key
        ) in self._workflow.phases:
            count += 1
            key = f"{base}_{count}"
        self._names.add(taken)
        return Step(
            key,
            number,
            _section(tasks, moment),
            moment.release or "",
            variables=stage.variables,
            phase=phase,
            position=place,
        )

    def setup(self) -> Iterator[Step]:
        for audience, stage in self._script.setup.items():
            tasks = _tasks_of(stage)
            placed = _section([repaired(task, Vocabulary.of(tasks)) for task in tasks], Moment())
            yield Step(f"{audience}_variables", None, placed, phase=SETUP)

    def omissions(self, steps: Sequence[Step]) -> Iterator[Omission]:
        """A file is read once for each step, so a task is known by its place."""
        seen = {
            found.task.origin
            for step in steps
            for found in step.occurrences()
            if False not in found.remaining_when
        }
        for leaf in (lineage for task in self.tasks for lineage in task.walk() if not lineage.task.sections):
            if leaf.task.origin not in seen:
                seen.add(leaf.task.origin)
                if any(map(is_switched_off, leaf.when)):
                    yield Omission(leaf, "disabled", "its condition is false")
                else:
                    yield Omission(leaf, "never-true", "it is for no step that this workflow's playbook runs")
        for stage in self._script.elsewhere:
            detail = (
                "this play is the undercloud's; the workflow external_upgrade runs the external deploy steps"
            )
            yield Omission(Lineage(Task(stage.origin, SERVICE, stage.name)), "undercloud", detail)


def _tasks_of(stage: Stage) -> list[Task]:
    tasks = [read_task(body, service=SERVICE, origin=stage.origin) for body in stage.tasks]
    for task in (lineage.task for top in tasks for lineage in top.walk()):
        for fault in (fault for fault in task.faults if fault.kind not in RUNNABLE_FAULTS):
            raise UpstepError(
                f"Ansible cannot run '{task.label}': {fault.detail}.",
                origin=task.origin,
                fix="Correct it in the templates, and download the folder again.",
            )
    return tasks


def _has_never(tasks: Sequence[Task]) -> bool:
    return any("never" in lineage.task.tags for task in tasks for lineage in task.walk())


def _moment(variables: Any, outer: Moment) -> Moment:
    """``step`` keeps its type: TripleO gives deploy step 0 as a number, and the others as text."""
    given: Mapping[str, Any] = variables if isinstance(variables, Mapping) else {}
    values = {name: given[name] for name in _FROM_THE_LOOP if name in given}
    fixed = {
        name: value if isinstance(value, (str, int)) and not has_jinja(str(value)) else None
        for name, value in values.items()
    }
    return replace(outer, **fixed)  # type: ignore[arg-type]


def _section(
    tasks: Sequence[Task], moment: Moment, *, off: bool = False, per_step: bool = False
) -> tuple[Placed, ...]:
    return tuple(filter(None, (_placed(task, moment, off, per_step) for task in tasks)))


def _placed(task: Task, moment: Moment, off: bool, per_step: bool) -> Placed | None:
    """These tasks count on a skipped task's result replacing the last, so one that registers stays."""
    moment = _moment(task.keywords.get("vars"), moment)
    when = what_remains(task.when, moment)
    if when is None:
        if per_step and not any(map(is_switched_off, task.when)):
            return None
        when, off = (False,), True
    if not task.sections:
        return Placed(task, when) if not off or "register" in task.keywords else None
    if off and task.include and task.include.dynamic:
        return None
    cut = bool(task.include and task.include.per_step)
    sections = {name: _section(inner, moment, off=off, per_step=cut) for name, inner in task.sections.items()}
    kept = {name: inner for name, inner in sections.items() if inner or name == "block"}
    return Placed(task, when, kept) if any(kept.values()) else None


def after_converge(step: Step) -> bool:
    return step.position[0] >= _AFTER_CONVERGE
