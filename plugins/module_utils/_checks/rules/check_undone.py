"""A check that a later task makes false, so that starting again from the top fails."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._plan.model import Occurrence, Procedure, Step, Task
from ..._plan.syntax.arguments import is_true
from ..reading import keyword, named, running
from ..rule import Context, Problem, Rule

_CHECK = re.compile(
    r"^\s*(?:!\s*)?(?:\S*/)?(?:test|\[\[?|pgrep|pidof|ls|stat)\s|\bis-active\b|\bActiveState\b|\b(?:systemctl|service)\b.*\bstatus\b"
)
_FILE_CHANGE = re.compile(r"(?:^|[;&|]\s*)(?:touch|rm|mv|pkill|killall)\s([^;&|\n]*)", re.MULTILINE)
_WORD = re.compile(r"(?:\{\{[^{}]*\}\}|[\w@:./-])+")


def _words(text: str) -> set[str]:
    return {word.replace(" ", "").removesuffix(".service") for word in _WORD.findall(text) if word[0] != "-"}


def _checked(found: Occurrence) -> set[str]:
    """The words of a command that fails the run unless some state holds."""
    task = found.task
    if is_true(keyword(found, "ignore_errors")) or "failed_when" in task.keywords or "until" in task.keywords:
        return set()
    text = task.script
    return _words(text) if "||" not in text and ("validation" in found.tags or _CHECK.search(text)) else set()


def _changed(task: Task) -> set[str]:
    if task.action == "file" and task.arguments.get("state") in ("absent", "touch"):
        return _words(str(task.arguments.get("path") or task.arguments.get("dest")))
    return _words(" ".join(_FILE_CHANGE.findall(task.script)))


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    stops: dict[Task, set[str]] = {}
    for action in procedure.unit_actions:
        if action.verb == "stop":
            stops.setdefault(action.occurrence.task, set()).add(action.unit)
    checks: dict[Task, tuple[Step, set[str]]] = {}
    for step, found in running(procedure):
        changed = stops.get(found.task, set()) | _changed(found.task)
        for check, (at, words) in list(checks.items()) if changed else ():
            if at is not step and changed & words:
                del checks[check]
                yield Problem(
                    check.origin,
                    f"{named(check)} in {at.id} checks {min(changed & words)}, which "
                    f"{named(found.task)} changes in {step.id}. A second run from the top would fail here.",
                    "Resume under the same upstep_id, which skips the steps that are done.",
                )
        if not changed and (words := _checked(found)):
            checks.setdefault(found.task, (step, words))


RULE = Rule("check-undone", "warning", "A later step makes this check fail, so a new run cannot start", find)
