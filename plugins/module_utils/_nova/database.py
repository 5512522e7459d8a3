"""The record that makes a database step run once, on one host."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .verdict import Verdict

_RECORD_VERSION = 1


def check_record(*, record: Mapping[str, Any], place: str, expect_done: bool) -> Verdict:
    verdict = Verdict()
    if record.get("version") != _RECORD_VERSION:
        verdict.refuse(
            f"{place} has format {record.get('version')}; this Upstep reads format {_RECORD_VERSION}.",
            fix="Use the Upstep that wrote it.",
        )
    elif expect_done and not record["done"]:
        verdict.refuse(
            f"{record['host']} began nova's database step {record['step']!r} and has not finished it.",
            fix=f"Wait for that host's run, or resume it. If the host is gone, delete {place}.",
        )
    return verdict
