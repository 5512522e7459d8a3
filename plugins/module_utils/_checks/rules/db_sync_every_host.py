"""A change to a shared database that is not kept to one host."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.workflows import BATCHED_LISTS
from ..._plan.model import Occurrence, Procedure
from ..._plan.syntax.arguments import is_true
from ..._plan.syntax.jinja import strings
from ..._plan.syntax.variables import facts_set
from ..reading import ONE_HOST, keyword, named, running
from ..rule import Context, Problem, Rule

_SYNC = re.compile(
    r"""(?:manage(?:\.py)?|alembic)\b[^;&|\n]*?\s
        (?:(?:api_)?(?:db|database)[\s_-]+(?:sync|upgrade|migrate|expand|contract)|upgrade\s+(?:heads?|--expand|--contract)|migrate|online_data_migrations)(?![\w-])
    |\w-db-?sync\b|\b(?:gnocchi|ceilometer)-upgrade\b""",
    re.VERBOSE,
)


def _is_guarded(found: Occurrence, procedure: Procedure) -> bool:
    """By its condition, by the facts that its condition reads, or by the script itself."""
    conditions = list(strings(found.remaining_when))
    facts = [
        facts_set(use.setter.task).get(use.variable)
        for use in procedure.uses
        if use.setter and use.reader.task is found.task and any(use.variable in text for text in conditions)
    ]
    return "bootstrap" in found.task.script or any(map(ONE_HOST.search, [*conditions, *strings(facts)]))


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    if procedure.workflow.external:
        return
    for step, found in running(procedure):
        if step.bootstrap_only or not _SYNC.search(found.task.script) or _is_guarded(found, procedure):
            continue
        if not is_true(keyword(found, "run_once")):
            where = "on every host"
        elif procedure.strategy == "rolling" or step.key in BATCHED_LISTS:
            where = "once per batch, since run_once holds only within a batch"
        else:
            continue
        yield Problem(
            found.task.origin,
            f"{named(found.task)} changes a shared database {where}.",
            "Add the condition is_bootstrap_node|bool.",
        )


RULE = Rule("db-sync-every-host", "warning", "Every host changes a shared database", find)
