"""A role spelt with hyphens where the installed one has underscores, or the reverse."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..lookups import installed_spelling
from ..reading import is_dormant, named
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for need in procedure.needs:
        if spelling := installed_spelling(need, context):
            yield Problem(
                need.users[0].task.origin,
                f"{named(need.users[0].task)} uses the role {need.name}, but only {spelling} is installed.",
                "Spell it so, install the roles of the templates' own release, or link the two names.",
                mild=all(map(is_dormant, need.users)) and not need.to_parse,
                subject=need.name,
            )


RULE = Rule("role-spelling", "error", "The installed role is spelt with `-` for `_`, or the reverse", find)
