"""What a rule is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .._base.errors import Origin
from .._plan.model import Plan, Procedure
from .finding import Severity

Installed = Callable[[str, str], bool]
"""Whether the controller has the module, role, filter or test of that kind and name."""


@dataclass(frozen=True)
class Context:
    """What a rule may know beyond the procedure in hand."""

    plan: Plan
    installed: Installed | None
    """None where the controller cannot be asked."""


@dataclass(frozen=True)
class Problem:
    origin: Origin
    message: str
    fix: str
    mild: bool = False
    """This instance is one grade below its rule's severity."""
    subject: str = ""
    """Problems of a rule with one subject are one finding, at the first place."""


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    title: str
    find: Callable[[Procedure, Context], Iterable[Problem]]
