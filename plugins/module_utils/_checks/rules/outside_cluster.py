"""A cluster command on a node that has left its cluster. It finds no Pacemaker to talk to."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._plan.analysis.effects import effects, is_delegated
from ..._plan.model import Occurrence, Procedure, Step
from ..._plan.order.stages import after_converge
from ..._plan.syntax.catalogue import ROLE_MODULES
from ..reading import follows_for_sure, is_dormant, is_tolerant, named, running
from ..rule import Context, Problem, Rule

_ORDERS = re.compile(
    r"""(?:^|[;&|(`]|\b(?:sudo|then|do|else|timeout\s+\S+)\s)\s*(?:\S*/)?(?:
        pcs\s+(?:--\S+\s+)*cluster\s+(?:(?P<leave>stop|kill|destroy)|(?P<join>start))\b
        | systemctl\s+(?:--\S+\s+)*(?:(?P<stop>stop)|(?P<start>(?:re)?start))
          \s[^;&|\n]*\b(?:pacemaker|corosync)(?![\w-])
        | (?P<use>pcs\s+(?:--\S+\s+)*
              (?:resource|constraint|property|stonith|status|node|cluster\s+(?:(?:un)?standby|cib))
            | crm_resource | crm_attribute | crm_mon | cibadmin | crm\s+(?:resource|node|status))\b
          (?![^;&\n]*(?:\|\||\s-f\s|\s--version))
    )""",
    re.VERBOSE | re.MULTILINE,
)
_MODULES = ("pacemaker_resource", "pacemaker_is_active")
_ROLES = ("tripleo_ha_wrapper", "tripleo-ha-wrapper")
_VERBS = {"stop": "leave", "start": "join", "restart": "join"}


def _orders(found: Occurrence) -> Iterator[str]:
    """leave, join or use, in order."""
    task = found.task
    if is_delegated(found):
        return
    if task.script:
        yield from (
            _VERBS.get(str(order.lastgroup), str(order.lastgroup)) for order in _ORDERS.finditer(task.script)
        )
    elif task.action in _MODULES or (task.action in ROLE_MODULES and task.arguments.get("name") in _ROLES):
        yield "use"
    else:
        for verb, kind, target in effects(found):
            if verb in _VERBS and (
                kind == "cluster" or (kind == "unit" and target in ("pacemaker", "corosync"))
            ):
                yield _VERBS[verb]


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    timeline = [(step, found, order) for step, found in running(procedure) for order in _orders(found)]
    left: tuple[Step, Occurrence] | None = None
    for index, (step, found, order) in enumerate(timeline):
        if order != "use":
            left = (left or (step, found)) if order == "leave" else None
        # Converge starts the cluster.
        elif left and after_converge(step) == after_converge(left[0]) and not is_tolerant(found):
            if "never" in left[1].tags - found.tags:
                continue
            back = next(
                (f" and returns in {at.id}" for at, _, order in timeline[index:] if order == "join"), ""
            )
            yield Problem(
                found.task.origin,
                f"{named(found.task)} in {step.id} needs the cluster, on a node that left it in {left[0].id} "
                f"({named(left[1].task)}){back}.",
                "Move it before the stop or after the start, or delegate it to another node.",
                mild=is_dormant(found) or not follows_for_sure(found, left[1]),
            )


RULE = Rule("outside-cluster", "error", "A cluster command runs on a node that has left the cluster", find)
