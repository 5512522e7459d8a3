"""Every rule, and the one function that applies them to a plan."""

from __future__ import annotations

from collections.abc import Iterable

from .._plan.model import Plan
from .finding import Finding
from .rule import Context, Installed, Problem, Rule
from .rules import pin_empty

RULES: tuple[Rule, ...] = (pin_empty.RULE,)


def check(plan: Plan, *, accept: Iterable[str] = (), installed: Installed | None = None) -> list[Finding]:
    accepted = set(accept)
    context = Context(plan, installed)
    places: dict[tuple[Rule, Problem], set[tuple[str, str]]] = {}
    for procedure in plan.procedures:
        for rule in RULES:
            for problem in rule.find(procedure, context):
                places.setdefault((rule, problem), set()).add((procedure.workflow.name, procedure.role.name))
    return [
        Finding(rule.id, rule.severity, p.origin, p.message, p.fix, frozenset(where), rule.id in accepted)
        for (rule, p), where in places.items()
    ]
