"""A report on the controller's disk: its JSON, and its page beside it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from .._base.files import write_atomically
from .report_page import report_page


def save_report(report: dict[str, Any], path: str, with_page: bool = True) -> None:
    """A report that cannot be written is no reason to leave hosts half-way. It says so itself."""
    page, running = Path(path.removesuffix(".json") + ".html"), report["outcome"] == "running"
    try:
        page.parent.mkdir(parents=True, exist_ok=True)
        # Indenting takes ten times as long.
        write_atomically(Path(path), f"{json.dumps(report, indent=None if running else 1)}\n".encode())
        if with_page:
            write_atomically(page, report_page(report, live=running).encode())
    except OSError as error:
        report["warnings"].append(
            f"Cannot write the report to {path}: {error.strerror}. Set upstep_report to another path."
        )
