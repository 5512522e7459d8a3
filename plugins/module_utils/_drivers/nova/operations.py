"""What the nova roles' tasks ask for. The checks among them get their facts from the role's variables."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..._model.settings import NOVA_PIN
from ..._rollout.variables import plain
from . import commands, database, discovery, finalize_run, pin_record, preflight, running
from .fleet import control_interrupted
from .task import Task
from .verdict import Verdict

_FIRST_WITH_STATUS = 15
# A config-download folder has UpgradeLevelNovaCompute among each role's data for Puppet.
_FOLDERS_PIN = "{{ [service_configs['nova::upgrade_level_compute'] | default('')] }}"


def choose_pins(task: Task) -> dict[str, Any]:
    """A template's pin wins. One that holds Jinja2 is known only once its step has run."""
    variables = task.variables
    if task.fact("upstep_run")["workflow"] not in ("upgrade", "fast_forward"):
        return {"upgrading": False, "pins": [], "known": False}
    planned = variables.get("upstep_plan_pins", [])
    literal = [pin for pin in planned if not re.search("[{][{%]", str(pin))]
    own = [variables.read(NOVA_PIN), *(variables.render(_FOLDERS_PIN) or ()), "auto"]
    return {
        "upgrading": True,
        "pins": literal or [str(next(filter(None, own))).strip()],
        "known": not planned or planned[-1] in literal,
    }


def _hosts_in_preflight(task: Task) -> list[Any]:
    return [host for _, host in task.fact_of_each_host("__nova_preflight_host")]


def count_hosts(task: Task) -> dict[str, Any]:
    hosts = _hosts_in_preflight(task)
    return {"has_nova": any(host["kinds"] for host in hosts), "may_be_down": control_interrupted(hosts)}


def check_fleet(task: Task) -> Verdict:
    variables = task.variables
    return preflight.check_fleet(
        fleet=task.fact("nova_host_fleet"),
        hosts=_hosts_in_preflight(task),
        inventory=plain(variables.values["groups"]["all"]),
        target=variables.text("nova_preflight_target_release"),
        accept_down=task.items("nova_preflight_accept_down"),
        accept_gap=variables.flag("nova_preflight_accept_gap"),
    )


def _for_both_host_checks(task: Task) -> dict[str, Any]:
    return {
        "fleet": task.fact("nova_host_fleet"),
        "target": task.variables.text("nova_preflight_target_release"),
        "syncs": task.variables.flag("nova_preflight_db_sync"),
        "accept_empty_pin": task.variables.flag("nova_preflight_accept_empty_pin"),
    }


def check_host(task: Task, pins: list[str]) -> Verdict:
    task.check_settings()
    return preflight.check_host(
        host=task.fact("__nova_preflight_host"),
        pins=pins,
        upgrading=task.variables.flag("nova_preflight_upgrading"),
        **_for_both_host_checks(task),
    )


def check_installed(task: Task, started: bool = False) -> Verdict:
    return preflight.check_installed(
        host=task.fact("nova_host_facts"),
        started=started,
        accept_gap=task.variables.flag("nova_preflight_accept_gap"),
        **_for_both_host_checks(task),
    )


def check_status(task: Task, release: str, prefix: list[str]) -> Verdict:
    major = str(release).partition(".")[0]
    if not major.isdigit() or int(major) < _FIRST_WITH_STATUS:
        return Verdict()
    result = task.command(argv=[*prefix, task.variables.text("nova_preflight_status"), "upgrade", "check"])
    return commands.upgrade_check(result, accept=task.variables.flag("nova_preflight_accept_status"))


def _pins_read(task: Task, units: Iterable[str]) -> list[str]:
    return task.shell("nova_host", "pins_read.sh", *units).splitlines()


def check_pinned(task: Task, wanted: list[str]) -> Verdict:
    host = task.fact("nova_host_facts")
    printed, found = _pins_read(task, host["units"]), list(host["units"].values())
    return running.check_pinned(printed=printed, wanted=wanted, kinds=host["kinds"], found=found)


def check_unpinned(task: Task, units: list[str], real: bool) -> Verdict:
    return running.check_unpinned(printed=_pins_read(task, units), real=real)


def record_pins(task: Task, options: list[str]) -> dict[str, Any]:
    """nova.conf holds passwords, so it is not among the task's arguments."""
    stored, files = task.fact("__nova_upgrade_levels_stored"), task.fact("__nova_upgrade_levels_confs")
    return {"record": pin_record.updated(stored["stdout"], files["results"], options)}


_ALL: tuple[Callable[..., Verdict | Mapping[str, Any]], ...] = (
    *(discovery.describe_host, discovery.choose_control, discovery.read_records),
    *(count_hosts, check_fleet, check_host, check_installed, check_status, check_pinned, check_unpinned),
    *(choose_pins, record_pins, database.claim_step, database.list_cells, database.migrate_cell),
    *(finalize_run.begin_finalize, finalize_run.is_real, finalize_run.survey_host, finalize_run.decide),
)
OPERATIONS = {function.__name__: function for function in _ALL}


def perform(operation: str, task: Task, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    answer = OPERATIONS[operation](task, **arguments)
    return answer.result() if isinstance(answer, Verdict) else answer
