"""The operator's choices for one role's hosts, which a run, the plan and finalize must read alike."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...module_utils._plan.batches import DEFAULT_CANARY, batches
from .variables import Variables


@dataclass(frozen=True)
class Pace:
    strategy: str
    batch: str
    canary: str


def read_pace(
    variables: Variables, role: str, *, workflow: str, strategy: str, update_serial: int | str | None = None
) -> Pace:
    """``strategy`` and ``update_serial`` are the role's defaults."""
    chosen = variables.choice("upstep_strategy", ("lockstep", "rolling"), strategy, role=role)
    updating = workflow == "update"
    serial = variables.get("update_serial", update_serial) if updating else None
    pace = Pace(
        strategy="rolling" if updating else chosen,
        # To Ansible, a serial of 0 means all hosts.
        batch=variables.text("upstep_batch", str(1 if serial is None else serial or "100%"), role=role),
        canary=variables.text("upstep_canary", str(DEFAULT_CANARY), role=role),
    )
    batches([], size=pace.batch, canary=pace.canary)  # Refuses sizes that cannot be read.
    return pace


def read_health(variables: Variables, role: str) -> dict[str, Any]:
    return {
        "ports": variables.items("upstep_health_ports", role=role),
        "urls": variables.items("upstep_health_urls", role=role, commas=False),
        "commands": variables.items("upstep_health_commands", role=role, commas=False),
        "settle": variables.number("upstep_health_settle", 5, role=role),
        "timeout": variables.number("upstep_health_timeout", 120, role=role),
    }
