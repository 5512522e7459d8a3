"""Who holds a host's lock."""

from __future__ import annotations

import getpass
import json
import os
import socket
import uuid
from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any

from ...module_utils._errors import UpstepError
from .variables import Variables

LOCK_VERSION = 1


def new_holder(variables: Variables, *, workflow: str, run_id: str) -> dict[str, Any]:
    job = variables.text("awx_job_id") or variables.text("tower_job_id")
    user = variables.text("awx_user_name") or variables.text("tower_user_name") or getpass.getuser()
    # A task runs in a child of ansible-playbook.
    process, controller = os.getppid(), socket.gethostname()
    return {
        "version": LOCK_VERSION,
        "token": uuid.uuid4().hex,
        "holder": f"{user} in AWX job {job}" if job else f"{user} on {controller}, process {process}",
        "since": datetime.now(timezone.utc).strftime("%Y-%m-%d %H:%M:%S UTC"),
        "workflow": workflow,
        "id": run_id,
        "controller": "" if job else controller,
        "process": process,
    }


def parse_lock(text: str | None) -> dict[str, Any] | None:
    if text is None:
        return None
    try:
        stored = dict(json.loads(text))
    except (ValueError, TypeError):
        stored = {}
    return {"holder": "an unknown run", "since": "an unknown time", **stored}


def has_died(lock: Mapping[str, Any]) -> bool:
    """True only where it is certain: the holder ran on this controller, and is gone."""
    if lock.get("controller") != socket.gethostname() or not isinstance(lock.get("process"), int):
        return False
    try:
        os.kill(lock["process"], 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def held_error(lock: Mapping[str, Any]) -> UpstepError:
    return UpstepError(
        f"Locked by {lock['holder']} since {lock['since']}."
        + (" That process is gone." if has_died(lock) else ""),
        fix="Wait for that run. If it has crashed, set upstep_take_over=true.",
    )
