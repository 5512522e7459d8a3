"""An environment's list of a role's services lacks some that the roles file gives it."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import notices
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for notice, _ in notices(procedure, "hidden-services"):
        yield Problem(
            notice.origin,
            f"{notice.subject} hides services of the roles file, whose tasks do not run: {notice.detail}.",
            "If the list was exported from the old stack, delete it. If you mean it, map those services to "
            "OS::Heat::None or take them out of the roles file.",
            subject=notice.subject,
        )


RULE = Rule("hidden-services", "warning", "An environment's list of services hides some of the role's", find)
