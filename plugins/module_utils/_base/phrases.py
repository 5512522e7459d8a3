"""Phrases about many hosts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

_NAMES_SHOWN = 6
_LAST_NUMBER = re.compile(r"\d{1,9}(?=\D*$)")


def named(hosts: Sequence[str]) -> str:
    more = len(hosts) - _NAMES_SHOWN
    return ", ".join(hosts[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def grouped(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """One line for each text, naming all the hosts that it is about."""
    hosts: dict[str, list[str]] = {}
    for host, text in pairs:
        hosts.setdefault(text, []).append(host)
    return [f"{named(names)}: {text}" for text, names in hosts.items()]


def span(seconds: float) -> str:
    return (
        f"{seconds:.0f} s"
        if seconds < 90
        else f"{seconds / 60:.0f} min"
        if seconds < 5400
        else f"{seconds / 3600:.1f} h"
    )


def ranges(hosts: Iterable[str]) -> str:
    """Every name, in order. Four or more that count up are told by the first and the last."""
    runs: list[list[str]] = []
    for host in hosts:
        if runs and host == _successor(runs[-1][-1]):
            runs[-1].append(host)
        else:
            runs.append([host])
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 3 else ", ".join(run) for run in runs)


def _successor(name: str) -> str:
    following = _LAST_NUMBER.sub(lambda digits: str(int(digits[0]) + 1).zfill(len(digits[0])), name)
    return following if following != name else ""


def listing(words: Iterable[str]) -> str:
    *first, last = [*dict.fromkeys(words)] or [""]
    return f"{', '.join(first)} and {last}" if first else last
