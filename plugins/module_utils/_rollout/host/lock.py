"""Who holds a host's lock, and whether that run is still alive."""

from __future__ import annotations

import getpass
import json
import os
import socket
import uuid
from collections.abc import Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from ..._base.errors import UpstepError
from ..variables import Variables

LOCK_VERSION = 1
MARK = "UPSTEP_RUN"
"""Each command of a turn has the run's token in this environment variable."""


def who(variables: Variables) -> str:
    job = variables.text("awx_job_id") or variables.text("tower_job_id")
    user = variables.text("awx_user_name") or variables.text("tower_user_name") or getpass.getuser()
    # A task runs in a child of ansible-playbook.
    return f"{user} in AWX job {job}" if job else f"{user} on {socket.gethostname()}, process {os.getppid()}"


def new_holder(variables: Variables, *, workflow: str, run_id: str) -> dict[str, Any]:
    holder = who(variables)
    return {
        "version": LOCK_VERSION,
        "token": uuid.uuid4().hex,
        "holder": holder,
        "since": datetime.now(timezone.utc).strftime("%Y-%m-%d %H:%M:%S UTC"),
        "workflow": workflow,
        "id": run_id,
        "controller": "" if "AWX job" in holder else socket.gethostname(),
        "process": os.getppid(),
        "process_table": process_table(),
        "process_start": _start_of(os.getppid()),
        "marks_commands": True,
    }


def parse_lock(text: str | None) -> dict[str, Any] | None:
    if text is None:
        return None
    try:
        stored = dict(json.loads(text))
    except (ValueError, TypeError):
        stored = {}
    return {"holder": "an unknown run", "since": "an unknown time", **stored}


def process_table() -> str:
    """Equal for two processes only if each can see the other."""
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return f"{boot} {Path('/proc/self/ns/pid').readlink()}"


def _start_of(process: object) -> str | None:
    """None for a process that has ended. Its number may have gone to another since."""
    try:
        state, *fields = Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2].split()
    except OSError:
        return None
    return None if state in "ZX" else fields[18]


def is_alive(lock: Mapping[str, Any]) -> bool | None:
    """None if the holder ran where this process cannot see it, as another AWX job does."""
    table, here = lock.get("process_table"), lock.get("controller") == socket.gethostname()
    if table == process_table() or (here and table is None):
        start = _start_of(lock.get("process"))
        return start is not None and lock.get("process_start", start) == start
    rebooted = here and str(table).split()[0] != process_table().split()[0]
    return False if rebooted else None


def can_be_taken(lock: Mapping[str, Any]) -> bool:
    """Once none of its run's commands is left, which only their mark can tell."""
    return is_alive(lock) is False and bool(lock.get("marks_commands"))


def held_error(lock: Mapping[str, Any]) -> UpstepError:
    verdict = {True: " That process is alive.", False: " That process is gone.", None: ""}[is_alive(lock)]
    return UpstepError(
        f"Locked by {lock['holder']} since {lock['since']}.{verdict}",
        fix="Wait for that run. If it has crashed, set upstep_take_over=true.",
    )
