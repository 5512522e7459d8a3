"""A report on the controller's disk: its JSON and its page, as the latest and in the run's own record."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from .._base.files import write_atomically
from .report_page import report_page


def save_report(report: dict[str, Any], path: str, with_page: bool = True) -> None:
    """A report that cannot be written is no reason to leave hosts half-way. It says so itself."""
    page = report_page(report, live=report["outcome"] == "running").encode() if with_page else b""
    for target in (*([f"{report['record']}/report.json"] if report.get("record") else []), path):
        try:
            Path(target).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(Path(target), map(str.encode, _json_parts(report)))
            if page:
                write_atomically(Path(target.removesuffix(".json") + ".html"), page)
        except OSError as error:
            report["warnings"].append(
                f"Cannot write the report to {target}: {error.strerror}. Set upstep_report to another path."
            )


def _json_parts(report: Mapping[str, Any]) -> Iterator[str]:
    """A line for each host. A large fleet's changes would not fit in memory as one text."""
    head = json.dumps({key: value for key, value in report.items() if key != "hosts"}, indent=1)
    yield head.removesuffix("\n}") + ',\n "hosts": ['
    for at, host in enumerate(report["hosts"]):
        yield f"{',' if at else ''}\n  {json.dumps(host)}"
    yield "\n ]\n}\n"
