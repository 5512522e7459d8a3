"""The record that makes a database step run once, on one host, and the cells that it covers."""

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


def check_cells(*, code: Mapping[str, Any], listed: Mapping[str, Any]) -> Verdict:
    """``listed`` is what roles/nova_database/files/cells.py has said, if this nova has an API database."""
    verdict = Verdict()
    if not code.get("api_database"):
        why = "it has no API database" if "api_database" in code else "its Python could not be asked"
        verdict.warnings.append(f"This step covers only the cell that nova.conf names here, since {why}.")
    elif "error" in listed:
        verdict.refuse(
            f"Cannot list nova's cells:\n{listed['error']}\n", fix="Correct the cause and run again."
        )
    return verdict
