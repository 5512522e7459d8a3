"""A command that does harm, or fails, when its step is run again after a failure."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._plan.model import Procedure
from ..._plan.syntax.arguments import is_true
from ..reading import keyword, named, running
from ..rule import Context, Problem, Rule

_TARGET = r"""\s*(?!["']?/dev/|["']?/var/log/|\S*\.log\b|&)\S"""
_APPENDS = re.compile(rf"(?<![<>])>>{_TARGET}|\btee\s+(?:-a|--append)\s{_TARGET}")
_CREATES = re.compile(
    r"^\s*(?:mkdir(?![^;&|\n]*\s(?:-\w*p|--parents))|ln(?![^;&|\n]*\s(?:-\w*f|--force))|useradd|groupadd(?!.*\s-f))\s[^;\n]*$"
)
_GUARD = re.compile(r"\|\||\b(?:if|grep|test)\s|\[ ")


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for _, found in running(procedure):
        task, text = found.task, found.task.script.strip()
        if not text or task.arguments.keys() & {"creates", "removes"} or _GUARD.search(text):
            continue
        # The command module has no shell to redirect, unless the command starts one.
        if _APPENDS.search(text) and (task.action != "command" or re.search(r"sh -\w*c|tee ", text)):
            outcome = "appends to a file, and would append again"
        elif (
            _CREATES.search(text)
            and not found.remaining_when
            and not is_true(keyword(found, "ignore_errors"))
        ):
            outcome = "creates something, and would fail on finding it"
        else:
            continue
        yield Problem(
            task.origin,
            f"{named(task)} {outcome} if its step were repeated. "
            "A resume repeats only a step that did not finish.",
            "Use a module such as lineinfile or file, or give the command 'creates'.",
        )


RULE = Rule("not-repeatable", "warning", "A command fails or does harm when it runs twice", find)
