"""Read a role's turn.yml, which has one entry for each place in a host's turn."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from ..._base.errors import Origin, UpstepError
from ..._base.yaml_text import load
from ..._model.manifest import Manifest, RoleEntry
from ..._model.stages import STAGE_VARIABLE

Task = dict[str, Any]


@cache
def entries_in(path: Path) -> dict[str, Task]:
    """By place."""
    try:
        tasks = load(path.read_bytes())
        entries = {task["vars"][STAGE_VARIABLE]: task for task in tasks}
    except OSError as error:
        raise _unusable(path, f"It cannot be read: {error.strerror}.") from None
    except (yaml.YAMLError, KeyError, TypeError):
        raise _unusable(path, "It has an entry that is no stage, and that no journal could record.") from None
    if len(entries) < len(tasks):
        raise _unusable(path, "It has a stage twice.")
    return entries


def check_turn(folder: str, manifest: Manifest, role: RoleEntry) -> None:
    path = Path(folder, role["turn"])
    places = list(entries_in(path))
    if places != [place["id"] for place in manifest["order"] if place["id"] in (*places, *role["steps"])]:
        raise _unusable(path, "Its stages are not those of the plan, in the plan's order.")


def entry_of(folder: str, role: RoleEntry, place: str) -> Task:
    path = Path(folder, role["turn"])
    if place not in entries_in(path):
        raise _unusable(path, f"It lacks the stage '{place}'.")
    return entries_in(path)[place]


def _unusable(path: Path, cause: str) -> UpstepError:
    return UpstepError(
        cause,
        origin=Origin(str(path)),
        fix="Render again. Give tasks of your own as upstep_before_host_tasks.",
    )
