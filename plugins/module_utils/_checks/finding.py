"""What a rule reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from .._base.errors import Origin

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    origin: Origin
    message: str
    fix: str
    places: frozenset[tuple[str, str]] = frozenset()
    """The workflows and roles, by name, in which it was found."""
    accepted: bool = False

    @property
    def blocks(self) -> bool:
        return self.severity == "error" and not self.accepted

    def __str__(self) -> str:
        return f"{self.origin}: {self.severity}: {self.message} [{self.rule}]\n  Fix: {self.fix}"
