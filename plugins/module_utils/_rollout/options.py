"""The operator's choices for one host, which a run, the plan and finalize must read alike."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from .._base.errors import UpstepError
from .._model.manifest import RoleEntry
from .._model.workflows import CONVERGE
from .variables import Variables

DEFAULT_STATE_DIR = "/var/lib/upstep"
BEFORE_HOST, AFTER_HOST, ON_FAILURE = "before host", "after host", "on failure"
_AMOUNT = re.compile(r"([0-9]{1,9})\s*(%?)")


@dataclass(frozen=True)
class Options:
    strategy: str = "rolling"
    batch: str = "1"
    window: str = ""
    canary: str = "1"
    domain: str = ""
    """The variable's name, with this host's value of it."""
    task_timeout: int = 0
    state_dir: str = DEFAULT_STATE_DIR
    hooks: dict[str, str] = field(default_factory=dict)
    """The operator's task files, converge among them."""
    health: dict[str, Any] = field(default_factory=dict)


def amount(value: object, *, of: int, name: str = "") -> int:
    """A count, or a percentage of ``of`` rounded down."""
    found = _AMOUNT.fullmatch(str(value).strip())
    if not found:
        raise UpstepError(f"{name} is {value!r}.", fix="Give a whole number, or a percentage such as 10%.")
    return of * int(found[1]) // 100 if found[2] else int(found[1])


def read_options(variables: Variables, role: RoleEntry, workflow: str) -> Options:
    name, updating = role["name"], workflow == "update"
    strategy = variables.choice("upstep_strategy", ("lockstep", "rolling"), role["strategy"], role=name)
    serial = variables.get("update_serial", role["update_serial"]) if updating else None
    # To Ansible, a serial of 0 means all hosts.
    defaults = {"batch": str(1 if serial is None else serial or "100%"), "window": "", "canary": "1"}
    sizes = {key: variables.text(f"upstep_{key}", default, role=name) for key, default in defaults.items()}
    for key, size in sizes.items():
        if size and not amount(size, of=100, name=f"upstep_{key}") and key != "canary":
            raise UpstepError(f"The size of a {key} is 0.", fix=f"Set upstep_{key} to 1 or more, or to 100%.")
    hooks = (BEFORE_HOST, CONVERGE, AFTER_HOST, ON_FAILURE)
    rolls = strategy == "rolling" or workflow in ("update", "finalize")
    return Options(
        "rolling" if rolls else strategy,
        sizes["batch"],
        sizes["window"],
        sizes["canary"],
        domain=_domain(variables, name) if rolls else "",
        task_timeout=variables.number("upstep_task_timeout", 0, role=name),
        state_dir=variables.text("upstep_state_dir", DEFAULT_STATE_DIR),
        hooks={hook: path for hook in hooks if (path := variables.path(hook_variable(hook), role=name))},
        health={
            "ports": variables.items("upstep_health_ports", role=name),
            "urls": variables.items("upstep_health_urls", role=name, commas=False),
            "commands": variables.items("upstep_health_commands", role=name, commas=False),
            "settle": variables.number("upstep_health_settle", 5, role=name),
            "timeout": variables.number("upstep_health_timeout", 120, role=name),
        },
    )


def hook_variable(hook: str) -> str:
    return f"upstep_{hook.replace(' ', '_')}_tasks"


def _domain(variables: Variables, role: str) -> str:
    name = variables.text("upstep_domain", role=role)
    if name and not variables.text(name):
        raise UpstepError(
            f"upstep_domain is {name}, and {variables.host} has no such variable.",
            fix=f"Give every host of the role its {name}.",
        )
    return name and f"{name} {variables.text(name)}"


def read_deadline(variables: Variables) -> float | None:
    """Without an offset, it is in the controller's time zone."""
    text = variables.text("upstep_deadline")
    try:
        # Python 3.10 knows neither Z nor an offset without its colon.
        spelt = re.sub(r"(T.*[+-]\d\d)(\d\d)$", r"\1:\2", re.sub(r"[Zz]$", "+00:00", text))
        return datetime.fromisoformat(spelt).timestamp() if text else None
    except ValueError:
        raise UpstepError(
            f"upstep_deadline is {text!r}.", fix="Give a date and a time, such as 2027-01-31T05:30+01:00."
        ) from None
