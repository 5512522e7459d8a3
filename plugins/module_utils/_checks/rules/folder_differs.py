"""A task list in the config-download folder is not the one that the templates give."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import notices
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for notice, _ in notices(procedure, "folder-differs"):
        yield Problem(
            notice.origin,
            notice.detail,
            "Download the folder again after the prepare command, or use the folder alone.",
            subject=f"{procedure.role.name} {notice.subject}",
        )


RULE = Rule("folder-differs", "warning", find)
