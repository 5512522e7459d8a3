"""A variable that is read before the task that sets it has run."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.analysis.flow import skipped_results
from ..._plan.model import Procedure, Task, Use
from ..._plan.syntax.catalogue import FILE_MODULES, ROLE_MODULES
from ..._plan.syntax.jinja import strings
from ..reading import is_dormant, named, reads_result, running
from ..rule import Context, Problem, Rule

_INCLUDES = FILE_MODULES | ROLE_MODULES | {"include_vars"}


def _needs_a_real_result(use: Use) -> bool:
    task = use.reader.task
    return reads_result(
        strings([use.reader.remaining_when, task.free_form, dict(task.arguments), dict(task.keywords)]),
        use.variable,
    )


def _follows_an_include(task: Task, procedure: Procedure) -> bool:
    """What is included may set the variable, unseen."""
    tasks = [found.task for _, found in running(procedure)]
    return any(earlier.action in _INCLUDES for earlier in tasks[: tasks.index(task)])


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    skipped = skipped_results(procedure)
    for use in procedure.uses:
        if not (use.setter and use.setter_step) or use.guarded or False in use.reader.remaining_when:
            continue
        name, reader, setter = use.variable, use.reader.task, use.setter.task
        if not use.set_before:
            survives = name in skipped and not _needs_a_real_result(use)
            yield Problem(
                reader.origin,
                f"{named(reader)} reads {name} in {use.step.id}, "
                f"before {named(setter)} sets it in {use.setter_step.id}.",
                "Set it earlier, or read it with |default(...).",
                mild=survives or is_dormant(use.reader) or _follows_an_include(reader, procedure),
                subject=f"{reader.origin} {name}",
            )
        elif False in use.setter.remaining_when and _needs_a_real_result(use):
            yield Problem(
                reader.origin,
                f"{named(reader)} reads the result {name}, but {named(setter)} is switched off.",
                f"Give both the same condition, or test '{name} is not skipped' first.",
                mild=True,
            )


RULE = Rule("read-before-set", "error", "A variable is read before it is set", find)
