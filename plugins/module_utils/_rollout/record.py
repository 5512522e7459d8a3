"""The folder that each run keeps on the controller, and the log in it."""

from __future__ import annotations

import os
import re
import time
from pathlib import Path
from textwrap import indent

from .events import Event

_ID_LENGTH = 60


def record_folder(report: str, workflow: str, run_id: str = "") -> str:
    """Beside the latest report. The names sort by time."""
    now = time.time()
    stamp = f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime(now))}.{int(now % 1 * 1000):03}Z"
    name = "-".join(
        filter(None, [stamp, workflow, re.sub(r"[^\w.-]+", "_", run_id, flags=re.A)[:_ID_LENGTH]])
    )
    return str(Path(report).parent / "upstep-runs" / name)


class Logbook:
    """Every task's end on every host, and what Upstep says. With no folder it keeps nothing."""

    def __init__(self, folder: str) -> None:
        self._path = Path(folder, "run.log") if folder else None
        self.trouble: list[str] = []

    def note(self, host: str, event: Event) -> None:
        stage = f" [{event.stage}]" if event.stage else ""
        self.write(f"{host or '-'} {event.outcome}{stage} {event.name}" + (event.said and f"\n{event.said}"))

    def write(self, text: str) -> None:
        if not self._path:
            return
        first, _, rest = text.partition("\n")
        line = f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {first}\n{indent(rest, '    ')}"
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
                log.write(f"{line.rstrip()}\n".encode(errors="replace"))
        except OSError as error:
            self.trouble = [f"The log {self._path} is incomplete: {error.strerror}."]
