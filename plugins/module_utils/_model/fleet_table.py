"""The fleet's table, for the terminal and the page."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any


def fleet_table(rows: Iterable[Mapping[str, Any]]) -> dict[tuple[str, ...], list[str]]:
    """The hosts, by their role, their last update, its date and their notes."""
    hosts: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (not row["role"], row["role"])):
        last, notes = row["last"], list(row["trouble"])
        notes += [f"behind: lacks {', '.join(row['behind'])}"] * bool(row["behind"])
        notes += [f"needs a reboot: {', '.join(row['reboot_reasons'])}"] * row["needs_reboot"]
        what = f"{last['workflow']} '{last['id']}'" if last else "-"
        date = time.strftime("%Y-%m-%d", time.localtime(last["when"])) if last and last["when"] else "-"
        hosts[row["role"] or "-", what, date, "; ".join(notes)].append(row["name"])
    return hosts
