"""Phrases about many hosts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

_NAMES_SHOWN = 6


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
