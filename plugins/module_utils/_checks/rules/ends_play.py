"""A meta task that ends the play. That play is Upstep's, and holds the rest of the host's turn."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import is_dormant, named, running_anywhere
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for _, found in running_anywhere(procedure):
        task, order = found.task, (found.task.free_form or "").strip()
        if task.action == "meta" and order.startswith("end_"):
            yield Problem(
                task.origin,
                f"{named(task)} uses {order}, which ends Upstep's own turn for the host: "
                "its later steps, its restart and its health check would not run.",
                "Remove it, and put a condition on the tasks that the host should skip.",
                mild=is_dormant(found),
            )


RULE = Rule("ends-play", "error", "A `meta` task would end the host's update early", find)
