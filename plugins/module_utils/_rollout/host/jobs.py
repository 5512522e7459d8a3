"""A stage is not done while a job that it started with `poll: 0` still runs."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..events import unawaited
from ..state import Run
from .memory import entries_of
from .model import Host


def jobs_to_await(run: Run, host: Host) -> list[dict[str, Any]]:
    """At the end of a stage. A later step that polls for jobs has the first say."""
    later = (entry for stage in host.pending[1:] for entry in entries_of(run, host, stage.id))
    if any(entry["background"] == "polls" for entry in later):
        return []
    found = unawaited(run.log.of(host.name))
    return [{**asdict(job), "task": event.name, "hidden": event.hidden} for event, job in found]
