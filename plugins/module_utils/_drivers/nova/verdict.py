"""What a check of nova found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..._base.secrets import mask


@dataclass
class Verdict:
    refusals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def refuse(self, message: str, *, fix: str, accepted: bool = False) -> None:
        """Records a reason to stop, or only a warning if the operator has accepted it."""
        if accepted:
            self.warnings.append(message)
        else:
            self.refusals.append(f"{message} Fix: {fix}")

    def result(self) -> dict[str, Any]:
        """As a task gives it."""
        return {
            "failed": bool(self.refusals),
            "msg": mask("\n".join(self.refusals)),
            "warnings": self.warnings,
        }

    def __add__(self, other: Verdict) -> Verdict:
        return Verdict(self.refusals + other.refusals, self.warnings + other.warnings)
