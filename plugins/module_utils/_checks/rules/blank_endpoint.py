"""A task reads an endpoint that nobody supplied, and gets a blank."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import is_dormant, notices
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for notice, lineage in notices(procedure, "blank-endpoint"):
        yield Problem(
            notice.origin,
            f"{notice.subject} is blank: {notice.detail}.",
            "Give --config-dir, or add an environment with the map that "
            "'openstack stack output show STACK EndpointMap' prints.",
            mild=lineage is not None and is_dormant(lineage),
        )


RULE = Rule("blank-endpoint", "error", "An endpoint is read that nobody supplied", find)
