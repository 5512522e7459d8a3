"""The record that makes a database step run once, on one host, and the cells that it covers."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from ..._base.errors import UpstepError
from ..._model.settings import STATE_DIR
from . import commands
from .host import read_probe
from .task import Task
from .verdict import Verdict

_ROLE = "nova_database"
_RECORD_VERSION = 1


def claim_step(task: Task, expect_done: bool = False) -> dict[str, Any]:
    """On the record's host: reads the step's record, or writes this host's claim."""
    variables = task.variables
    keeper, step = variables.text("nova_database_record_host"), variables.text("nova_database_step")
    upgrade_id = str(variables.get("nova_database_id", ""))
    # Every host must arrive at the same path, so the state folder is the record host's own.
    there = variables.of_host(keeper) if keeper in variables.values["hostvars"] else variables
    folder = there.given(STATE_DIR) or variables.read(STATE_DIR)
    path = f"{folder}/nova-{step}-{hashlib.sha256(upgrade_id.encode()).hexdigest()[:12]}.json"
    claim = {
        "version": _RECORD_VERSION,
        "id": upgrade_id,
        "step": step,
        "host": variables.host,
        "done": False,
    }
    printed, place = task.shell(_ROLE, "claim.sh", path, json.dumps(claim)), f"{path} on {keeper}"
    try:
        record = dict(json.loads(printed))
        verdict = check_record(record=record, place=place, expect_done=expect_done)
        is_mine = not verdict.refusals and record["host"] == variables.host and not record["done"]
    except (ValueError, LookupError, TypeError):
        raise UpstepError(f"{place} is damaged.", fix="Delete it, and the step runs again.") from None
    return {**verdict.result(), "is_mine": is_mine, "path": path, "when_done": {**claim, "done": True}}


def list_cells(task: Task) -> dict[str, Any]:
    """All but this host's own."""
    host = task.fact("nova_host_facts")
    code = host.get("code", {})
    listed = read_probe(task.python(_ROLE, "cells.py", host["python"])) if code.get("api_database") else {}
    return {**check_cells(code=code, listed=listed).result(), "cells": listed.get("cells", [])}


def migrate_cell(task: Task, cell: Mapping[str, Any]) -> dict[str, Any]:
    """One run of the online migrations, by default in this host's cell. It fails while more is to do."""
    host, variables = task.fact("nova_host_facts"), task.variables
    rows = variables.text("nova_database_migration_rows")
    argv = [variables.text("nova_database_manage"), "db", "online_data_migrations", "--max-count", rows]
    if cell:
        result = task.python(_ROLE, "cells.py", [*host["python"], cell["uuid"], *argv])
    else:
        result = task.command(argv=[*host["prefix"], *argv], expand_argument_vars=False)
    return {
        **commands.online_migrations(result, cell=cell.get("name") or "").result(),
        "changed": True,
        "again": commands.migrations_continue(result),
        "stdout": commands.output(result),
    }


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
