"""A task notifies a handler. A template can define none, and Ansible then ends the whole playbook."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..._plan.syntax.catalogue import FILE_MODULES, ROLE_MODULES
from ..._plan.syntax.reading import flattened
from ..reading import is_dormant, keyword, named, quoted, running_anywhere
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    with_roles: set[str] = set()
    for step, found in running_anywhere(procedure):
        task = found.task
        # A role brings its handlers: an included one from there on, an imported one for the whole file.
        if task.action in ROLE_MODULES | FILE_MODULES:
            with_roles.add(task.service)
        for handler in flattened(keyword(found, "notify")):
            unsure = task.service in with_roles or any(
                other.task.action == "import_role" and other.task.service == task.service
                for other in step.occurrences()
            )
            yield Problem(
                task.origin,
                f"{named(task)} notifies {quoted(handler)}, and "
                + ("fails unless a role brings that handler." if unsure else "no such handler exists."),
                "A template cannot define one. Register the result, and follow it with a task under "
                "'when: RESULT is changed'.",
                mild=unsure or is_dormant(found),
            )


RULE = Rule("missing-handler", "error", "A task notifies a handler that does not exist", find)
