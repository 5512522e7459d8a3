"""On a terminal: the hosts under way, those that wait and the time left, below what the run prints."""

from __future__ import annotations

import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from ...module_utils._base.phrases import span
from ...module_utils._rollout.report import last_report
from ...module_utils._rollout.schedule.progress import PROGRESS

_MOST_ROWS = 12


def run_watched(command: Sequence[str], environment: Mapping[str, str], report: str) -> int:
    console, began = Console(highlight=False, soft_wrap=True), time.time()
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
    with subprocess.Popen(command, env=environment, **pipes) as process:
        # The terminal sends its signals to the run too, and the run decides how to end.
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda number, _: process.send_signal(number))
        live = Live(
            console=console,
            get_renderable=lambda: view(last_report(report), began),
            refresh_per_second=1,
            transient=True,
        )
        try:
            for line in process.stdout or ():
                if line.startswith(PROGRESS) and _progress(last_report(report), began):
                    # Not before: Ansible may have a password to ask for.
                    live.start()
                else:
                    console.print(Text.from_ansi(line.rstrip("\n")))
            live.stop()
        except OSError:
            pass  # The terminal is gone. Closing the pipe asks the run to stop.
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def _progress(report: Mapping[str, Any], since: float) -> Mapping[str, Any] | None:
    return report.get("progress") if report.get("started", 0) >= since else None


def view(report: Mapping[str, Any], since: float) -> RenderableType:
    if not (figures := _progress(report, since)):
        return Text()
    under_way, table = list(figures["under_way"].items()), Table.grid(padding=(0, 2))
    total = figures["done"] + figures["failed"] + figures["waiting"] + len(under_way)
    counts = [f"{figures['done']} of {total} done", figures["failed"] and f"{figures['failed']} failed"]
    counts += [figures["seconds_left"] and f"about {span(figures['seconds_left'])} left"]
    head = Table.grid(padding=(0, 2))
    head.add_row(ProgressBar(total, figures["done"], width=24), Text(", ".join(filter(None, counts))))
    for host, stage in under_way[:_MOST_ROWS]:
        table.add_row(Text(host, style="bold"), Text(stage))
    if more := under_way[_MOST_ROWS:]:
        table.add_row(Text(f"{len(more)} more"), Text("under way"))
    if figures["waiting"]:
        table.add_row(
            Text(f"{figures['waiting']} waiting", style="dim"), Text(figures["waiting_for"], style="dim")
        )
    return Group(head, table)
