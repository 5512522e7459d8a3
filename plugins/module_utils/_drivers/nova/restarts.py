"""The restarts that drop the pin: what each host still needs, and their order."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from ..._base.errors import UpstepError

RECORD_VERSION = 1


def has_begun(stored: str, upgrade_id: str) -> bool:
    """Whether an earlier finalize was of this upgrade. pending_units() refuses a damaged record."""
    return bool(stored) and json.loads(stored)["id"] == upgrade_id


def pending_units(
    stored: str, host: Mapping[str, Any], *, upgrade_id: str, pinned: bool, path: str
) -> dict[str, str]:
    """Units and their kinds. `stored` is the record of an earlier finalize, or empty."""
    running = {unit: host["units"][unit] for unit in host["running_units"]}
    if not stored:
        return running
    try:
        record = json.loads(stored)
        if record["version"] != RECORD_VERSION:
            raise UpstepError(
                f"{path} has format {record['version']}; this Upstep reads format {RECORD_VERSION}.",
                fix="Use the Upstep that wrote it.",
            )
        left, same = dict(record["pending"]), record["id"] == upgrade_id
    except (ValueError, LookupError, TypeError):
        raise UpstepError(
            f"{path} is damaged.", fix="Delete it, and every unit there restarts again."
        ) from None
    if not same:
        return running
    # A unit that died in its restart no longer runs, and only the record knows that it should.
    return {**running, **left} if pinned else left
