"""A key written twice in one map. YAML keeps the last, in silence."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.workflows import WORKFLOWS
from ..._plan.model import SECTIONS, Lineage, Procedure
from ..reading import has_step, notices, quoted
from ..rule import Context, Problem, Rule

_LISTS = frozenset(key for workflow in WORKFLOWS.values() for key in workflow.keys)
_AROUND_LISTS = frozenset({"outputs", "role_data", "value"})


def _loses_a_task(key: str, lineage: Lineage | None) -> bool:
    if lineage is None:
        return key in _LISTS | _AROUND_LISTS
    if key in ("when", "tags"):
        # The value that is lost may have held the step.
        return not has_step(lineage)
    return key in SECTIONS or key.rpartition(".")[2] == lineage.task.action


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for notice, lineage in notices(procedure, "repeated-key"):
        if lineage is None and notice.subject in _LISTS - set(procedure.workflow.keys):
            continue
        yield Problem(
            notice.origin,
            f"The key {quoted(notice.subject)} is written twice: {notice.detail}.",
            "Merge the two values. If a new task begins here, it needs a dash.",
            mild=not _loses_a_task(notice.subject, lineage),
        )


RULE = Rule("repeated-key", "error", "A key is written twice, and the first is lost", find)
