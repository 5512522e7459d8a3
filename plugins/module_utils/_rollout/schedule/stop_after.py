"""Where in a schedule upstep_stop_after ends the run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..._base.errors import UpstepError
from ..._model.stages import ROLLING
from ..host.model import Host
from .groups import Group

CANARY = "canary"


def with_stop(groups: Sequence[Group], hosts: Sequence[Host], after: str) -> tuple[Group, ...]:
    """A point that earlier runs have passed stops nothing, so that the same command goes on."""
    roles = list(dict.fromkeys(host.role for host in hosts))
    if after in roles:
        members = {host.name for host in hosts if host.role == after}
        passed = [group for group in groups if members.intersection(group.hosts)]
    elif after.lower() == CANARY:
        passed = _first_canary(groups, hosts)
    elif after:
        raise UpstepError(
            f"upstep_stop_after is '{after}', which is no role of this run.",
            fix=f"Give {CANARY}, or one of {', '.join(roles)}.",
        )
    else:
        passed = []
    reason = (
        f"It has stopped after {'the canary' if after not in roles else after}, as upstep_stop_after asks."
    )
    return tuple(replace(it, then_stop=reason) if passed and it is passed[-1] else it for it in groups)


def _first_canary(groups: Sequence[Group], hosts: Sequence[Host]) -> list[Group]:
    if not groups or any(host.is_finished and host.options.strategy == ROLLING for host in hosts):
        return []
    if not (canaries := [group for group in groups if group.is_canary]):
        raise UpstepError(
            "upstep_stop_after is canary, and this run has none.",
            fix="Set upstep_canary to 1 for a rolling role, or name a role to stop after.",
        )
    return [group for group in canaries if group.role == canaries[0].role]
