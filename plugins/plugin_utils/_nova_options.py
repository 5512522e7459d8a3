"""Refuse an upstep_nova_* variable that cannot be read, before any host is changed."""

from __future__ import annotations

from ..module_utils._base.errors import UpstepError
from ..module_utils._rollout.variables import Variables

_FLAGS = (
    "accept_gap",
    "accept_status",
    "accept_untouched",
    "db_sync",
    "leave_stopped",
    "migrate",
)
_NUMBERS = (
    "drain_timeout",
    "health_timeout",
    "migrate_parallel",
    "migration_rows",
    "migration_runs",
    "poll_interval",
)


def check_options(variables: Variables) -> None:
    """Ansible's own filters would read a mistyped answer as false or 0."""
    for name in _FLAGS:
        variables.flag(f"upstep_nova_{name}")
    for name in _NUMBERS:
        if variables.number(f"upstep_nova_{name}", 1) == 0:
            raise UpstepError(f"upstep_nova_{name} is 0.", fix="Give 1 or more.")
    if isinstance(variables.get("upstep_nova_pin"), float):
        raise UpstepError("upstep_nova_pin is a number, and YAML reads 5.10 as 5.1.", fix="Put it in quotes.")
