"""What a run must know of each task, to name it and to resume its step."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from .._base.digest import digest_of
from .._base.secrets import hidden_names
from .._model.manifest import TaskEntry
from .._plan.analysis.harmless import is_harmless
from .._plan.model import Occurrence, Placed, Step, Task
from .._plan.syntax.catalogue import FILE_MODULES, ROLE_MODULES
from .._plan.syntax.jinja import Mentions
from .._plan.syntax.variables import all_mentions, mentions_after_run, variables_set
from .step_file import StepWriter, shown_name

_COMMANDS = ("command", "shell", "raw", "script", "expect", "reboot")
_LOADERS = ("set_fact", "slurp", "include_vars")
_WAITS = re.compile(r"[1-9]\d*")
_NOT_A_STATE = re.compile("restarted|reloaded")


def task_entries(writer: StepWriter, step: Step) -> Iterator[TaskEntry]:
    seen, in_blocks = Counter[str](), set(_in_plain_blocks(step.tasks))
    for found in step.occurrences():
        task, kind = found.task, _kind(found.task)
        content = digest_of([task.name, task.module, task.free_form, dict(task.arguments), found.when])
        seen[content] += 1
        reads = _names(all_mentions(found))
        yield {
            "id": f"{content}-{seen[content]}",
            "name": shown_name(task),
            "origin": task.origin.portable,
            "secret": task in writer.secret_tasks,
            "kind": kind,
            "tags": sorted(found.tags),
            "sets": [] if _reads_passwords(step, task) else _names_set(task),
            "reads": reads,
            "checks": reads if kind == "check" else _names(mentions_after_run(task)),
            "plain": task in in_blocks,
            "nested": _is_nested(found),
            "background": _background(task),
        }


def _names_set(task: Task) -> list[str]:
    return [str(name) for name in variables_set(task) if not hidden_names(name)]


def _reads_passwords(step: Step, task: Task) -> bool:
    """A folder reads whole files of them in each step. No journal is to keep those."""
    return bool(step.phase) and "no_log" in task.keywords and task.action in _LOADERS


def _background(task: Task) -> str:
    if task.action == "async_status":
        return "polls"
    return (
        "starts"
        if "async" in task.keywords and not _WAITS.fullmatch(str(task.keywords.get("poll", 1)))
        else ""
    )


def _kind(task: Task) -> str:
    if task.action in ROLE_MODULES | FILE_MODULES:
        return "include"
    if task.action in ("fail", "assert"):
        return "check"
    if task.action == "set_fact":
        return "fact"
    if is_harmless(task):
        return "look"
    acts_each_time = task.action in _COMMANDS or _NOT_A_STATE.search(str(task.arguments.get("state")))
    return "command" if acts_each_time else "state"


def _names(found: Iterable[Mentions]) -> list[str]:
    return sorted({name for mention in found for name in mention.variables if not hidden_names(name)})


def _is_nested(found: Occurrence) -> bool:
    return any(parent.include and parent.include.dynamic for parent in found.parents)


def _in_plain_blocks(members: Iterable[Placed]) -> Iterator[Task]:
    """The tasks outside every `rescue` and `always`."""
    for placed in members:
        yield from _in_plain_blocks(placed.sections.get("block", ())) if placed.sections else [placed.task]
