"""How to go on with a run, in the terms of whatever started it: upstep, ansible-playbook or AWX."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping, Sequence

from .._model import settings as table
from .state import Settings

_LAUNCH = "Launch the template again, with "
_UPDATES, _UNDO = {"upstep.openstack.update", "upstep.openstack.minor_update"}, "upstep.openstack.undo"
_OF_THE_UPDATE = tuple(f"{it.flags[-1]}=" for it in (table.ID, table.STOP_AFTER, table.SKIP, table.REASON))


def resume_text(settings: Settings, variables: Mapping[str, str]) -> str:
    pairs = [f"{name}={value}" for name, value in variables.items()]
    if not settings.holder["controller"]:
        # A job's command is full of paths that are thrown away with it.
        return _LAUNCH + " and ".join([f"upstep_id={settings.id}", *pairs])
    words = [*settings.command, *(word for pair in pairs for word in ("-e", pair))]
    return shlex.join(words).removesuffix(" --")


def undo_text(settings: Settings, *, lacks_folder: bool) -> str:
    """``settings`` are the update's. The operator is to fill in DIR."""
    given = {table.ID: settings.id, **({table.PREVIOUS_CONFIG_DIR: "DIR"} if lacks_folder else {})}
    pairs, words = [f"{it.variable}={value}" for it, value in given.items()], settings.command
    if not settings.holder["controller"]:
        return f"Launch the template for undo, with {' and '.join(pairs)}"
    if words[:2] == ["upstep", "run"]:
        kept = [word for word in words[3:] if not word.startswith(_OF_THE_UPDATE)]
        flags = [f"{it.flags[-1]}={value}" for it, value in given.items()]
        return shlex.join(["upstep", "undo", *flags, *kept]).removesuffix(" --")
    variables = [word for pair in pairs for word in ("-e", pair)]
    if _UPDATES.isdisjoint(words):
        return (
            f"{shlex.join(['ansible-playbook', _UNDO, *variables])}, with this run's inventory and variables"
        )
    return shlex.join([*(_UNDO if word in _UPDATES else word for word in words), *variables])


def _takes_flags(resume: str) -> bool:
    return resume.startswith("upstep ") and "--" not in shlex.split(resume)


def to_skip(resume: str, skips: Sequence[str]) -> str:
    """What to add to ``resume``."""
    if resume.startswith(_LAUNCH):
        return f"upstep_skip={'; '.join(skips)} (one on each line) and upstep_reason=WHY"
    if _takes_flags(resume):
        return shlex.join([*(word for skip in skips for word in ("--skip", skip)), "--reason", "WHY"])
    return shlex.join(["-e", json.dumps({"upstep_skip": list(skips), "upstep_reason": "WHY"})])


def way_without(settings: Settings, dead: Sequence[str]) -> str:
    if settings.given is not None:
        return "Bring it back."
    names, resume = ",".join([*settings.owed, *dead]), resume_text(settings, {})
    option = "" if resume.startswith(_LAUNCH) else "-e "
    how = f"--leave-out {names}" if _takes_flags(resume) else f"{option}upstep_leave_out={names}"
    return f"Bring it back. Or leave it out with {how}, or with --limit. It is then listed as owed."
