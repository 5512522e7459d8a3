"""The operator's choices for one host, which a run, the plan and finalize must read alike."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .._base.errors import UpstepError
from .._model import settings
from .._model.manifest import RoleEntry
from .._model.stages import AFTER_HOST, BEFORE_HOST, ON_FAILURE
from .._model.workflows import CONVERGE, RUNS
from .variables import Variables

HOOKS = {
    BEFORE_HOST: settings.BEFORE_HOST_TASKS,
    CONVERGE: settings.CONVERGE_TASKS,
    AFTER_HOST: settings.AFTER_HOST_TASKS,
    ON_FAILURE: settings.ON_FAILURE_TASKS,
}


@dataclass(frozen=True)
class Options:
    strategy: str = "rolling"
    batch: str = settings.BATCH.default
    window: str = ""
    canary: str = settings.CANARY.default
    domain: str = ""
    """The variable's name, with this host's value of it."""
    task_timeout: int = 0
    state_dir: str = settings.STATE_DIR.default
    hooks: dict[str, str] = field(default_factory=dict)
    """The operator's task files, converge among them."""
    health: dict[str, Any] = field(default_factory=dict)
    may_stop: tuple[str, ...] = ()
    become: bool = True

    @property
    def has_own_checks(self) -> bool:
        return any(self.health[key] for key in ("ports", "urls", "commands"))


def read_options(variables: Variables, role: RoleEntry, workflow: str) -> Options:
    name = role["name"]
    strategy = variables.read(settings.STRATEGY, role=name) or role["strategy"]
    rolls = strategy == "rolling" or RUNS[workflow].always_rolls
    return Options(
        "rolling" if rolls else strategy,
        variables.given(settings.BATCH, role=name) or _default_batch(variables, role, workflow),
        variables.read(settings.WINDOW, role=name),
        variables.read(settings.CANARY, role=name),
        domain=_domain(variables, name) if rolls else "",
        task_timeout=variables.read(settings.TASK_TIMEOUT, role=name),
        state_dir=variables.read(settings.STATE_DIR),
        hooks={hook: path for hook, file in HOOKS.items() if (path := variables.read(file, role=name))},
        health={
            "ports": variables.read(settings.HEALTH_PORTS, role=name),
            "urls": variables.read(settings.HEALTH_URLS, role=name),
            "commands": variables.read(settings.HEALTH_COMMANDS, role=name),
            "settle": variables.read(settings.HEALTH_SETTLE, role=name),
            "timeout": variables.read(settings.HEALTH_TIMEOUT, role=name),
        },
        may_stop=tuple(variables.read(settings.MAY_STOP, role=name)),
        become=variables.read(settings.BECOME),
    )


def _default_batch(variables: Variables, role: RoleEntry, workflow: str) -> str:
    serial = variables.get("update_serial", role["update_serial"]) if RUNS[workflow].is_minor else None
    # To Ansible, a serial of 0 means all hosts.
    return settings.BATCH.parse("100%" if serial == 0 else serial) or settings.BATCH.default


def _domain(variables: Variables, role: str) -> str:
    name = variables.read(settings.DOMAIN, role=role)
    if name and not variables.text(name):
        raise UpstepError(
            f"upstep_domain is {name}, and {variables.host} has no such variable.",
            fix=f"Give every host of the role its {name}.",
        )
    return name and f"{name} {variables.text(name)}"
