"""ini_file creates a file that is missing and reports success, so a wrong path goes unseen."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import named, quoted, running
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for _, found in running(procedure):
        task, arguments = found.task, found.task.arguments
        if task.action == "ini_file" and "create" not in arguments and arguments.get("state") != "absent":
            path = arguments.get("path") or arguments.get("dest")
            yield Problem(
                task.origin,
                f"If {quoted(path)} is missing, {named(task)} creates it and reports success.",
                "Add 'create: false', or 'create: true' if a new file is meant.",
            )


RULE = Rule("ini-creates-file", "warning", "`ini_file` hides a wrong path by creating the file", find)
