"""Who goes when in a first run, as the plan shows it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypedDict


class RolloutFields(TypedDict, total=False):
    titles: list[str]
    """What each batch is, such as a canary, or a window in one rack."""
    excluded: list[str]
    note: str
    drivers: list[str]
    converge: str
    """`tasks` or `none`, if the operator has set either."""
    max_failures: str
    """If it is not 0."""
    refusals: list[str]
    """Why pre-flight would refuse the run, as far as that can be told without a host."""


class Rollout(RolloutFields):
    """How one role's hosts go through one workflow."""

    strategy: str
    batches: list[list[str]]
    early_batches: dict[str, list[list[str]]]


Rollouts = Mapping[tuple[str, str], Rollout]
"""By workflow and role."""
