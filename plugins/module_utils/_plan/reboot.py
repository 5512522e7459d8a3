"""The plan of a reboot: another plan's roles, with their clusters, and no step."""

from __future__ import annotations

from .._model.workflows import REBOOT
from .model import Plan, Procedure


def as_reboot(plan: Plan) -> Plan:
    roles = [procedure.role for procedure in plan.of(plan.workflows[0])]
    empty = dict.fromkeys(("lists", "steps", "uses", "needs", "unit_actions", "pins", "stages"), ())
    return Plan(plan.roles, tuple(Procedure(REBOOT, role, "rolling", **empty) for role in roles))
