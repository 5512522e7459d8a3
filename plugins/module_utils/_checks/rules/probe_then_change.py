"""A step changes what it has probed, and a later step goes by the answer. Asked again, it would differ."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.analysis.effects import effects
from ..._plan.analysis.harmless import is_harmless
from ..._plan.model import Occurrence, Procedure, Step, Task
from ..._plan.syntax.variables import variables_read, variables_set
from ..reading import named, running
from ..rule import Context, Problem, Rule


def _subjects(found: Occurrence) -> set[str]:
    """The paths and names that a task is about."""
    task = found.task
    words = [*task.script.split()[1:], *(effect.target for effect in effects(found))]
    names = {str(task.arguments[key]) for key in ("path", "dest") if key in task.arguments}
    return names | {word for word in words if word[:1].isalnum() or word.startswith("/")}


def _changer(probe: Occurrence, rest: list[Occurrence]) -> Task | None:
    subjects = _subjects(probe)
    changing = (found for found in rest if subjects & _subjects(found) and not is_harmless(found.task))
    return next((found.task for found in changing), None)


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    by_service: dict[str, list[tuple[Step, Occurrence]]] = {}
    for step, found in running(procedure):
        by_service.setdefault(found.task.service, []).append((step, found))
    for timeline in by_service.values():
        yield from _in_service(timeline)


def _in_service(timeline: list[tuple[Step, Occurrence]]) -> Iterator[Problem]:
    for index, (step, probe) in enumerate(timeline):
        if "register" not in probe.task.keywords or step is timeline[-1][0]:
            continue
        own = timeline[index + 1 :]
        changer = _changer(probe, [found for at, found in own if at is step])
        if changer is None or not is_harmless(probe.task):
            continue
        answers = set(variables_set(probe.task))
        for at, found in own:
            if found.task is probe.task:
                break
            if answers.isdisjoint(variables_read(found)):
                continue
            if at is not step:
                yield Problem(
                    probe.task.origin,
                    f"{named(changer)} changes what {named(probe.task)} has probed, and {at.id} goes by the "
                    "answer. A resume keeps the first answer; a crash may lose it.",
                    "Move the probe to an earlier step.",
                )
                break
            answers.update(variables_set(found.task) if found.task.action == "set_fact" else ())


RULE = Rule(
    "probe-then-change", "note", "A step changes what it has checked, and a later step needs the answer", find
)
