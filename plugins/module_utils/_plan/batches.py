"""Cut a role's hosts into a canary and batches."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._errors import UpstepError

DEFAULT_CANARY = 1
_AMOUNT = re.compile(r"([0-9]{1,9})\s*(%?)")


def amount(value: object, *, of: int, name: str) -> int:
    """A count, or a percentage of ``of`` rounded down."""
    found = _AMOUNT.fullmatch(str(value).strip())
    if not found:
        raise UpstepError(f"{name} is {value!r}.", fix="Give a whole number, or a percentage such as 10%.")
    return of * int(found[1]) // 100 if found[2] else int(found[1])


def batches(hosts: Sequence[str], *, size: object, canary: object = DEFAULT_CANARY) -> list[list[str]]:
    """A canary of 0 means none. A percentage gives at least one host."""
    first, each = (
        0 if amount(value, of=100, name=name) == 0 else max(1, amount(value, of=len(hosts), name=name))
        for value, name in ((canary, "upstep_canary"), (size, "upstep_batch"))
    )
    if not each:
        raise UpstepError(
            "The size of a batch is 0.", fix="Set upstep_batch to 1 or more, or to 100% for all hosts."
        )
    cuts = [hosts[:first], *(hosts[start : start + each] for start in range(first, len(hosts), each))]
    return [list(cut) for cut in cuts if cut]
