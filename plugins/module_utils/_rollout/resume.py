"""How to go on with a run, in the terms of whatever started it: upstep, ansible-playbook or AWX."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping, Sequence

from .state import Settings

_LAUNCH = "Launch the template again, with "


def resume_text(settings: Settings, variables: Mapping[str, str]) -> str:
    pairs = [f"{name}={value}" for name, value in variables.items()]
    if not settings.holder["controller"]:
        # A job's command is full of paths that are thrown away with it.
        return _LAUNCH + " and ".join([f"upstep_id={settings.id}", *pairs])
    words = [*settings.command, *(word for pair in pairs for word in ("-e", pair))]
    return shlex.join(words).removesuffix(" --")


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
