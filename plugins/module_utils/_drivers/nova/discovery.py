"""The role nova_host: ask a host about its nova, and a control host about every service."""

from __future__ import annotations

from typing import Any

from ..._base.errors import UpstepError
from ..._model import settings
from ..._rollout.variables import plain
from .host import describe, read_probe
from .task import Task

_ROLE = "nova_host"
# Runs standard input with the interpreter named in the first line of nova-manage.
_BY_SHEBANG = (
    'manage=$(command -v "$0") || { echo "$0 is not installed" >&2; exit 127; }; '
    """python=$(sed -n '1s/^#! *//p' "$manage"); """
    r'case $python in */sh | */sh\ * | *bash* | "") echo "$0 is no Python script" >&2; exit 127 ;; esac; '
    'exec $python - "$@"'
)


def describe_host(task: Task) -> dict[str, Any]:
    variables, earlier = task.variables, task.fact("nova_host_facts")
    api_unit = variables.text("nova_host_api_unit")
    printed = task.shell(_ROLE, "services.sh", *filter(None, [api_unit]))
    host = describe(printed, task.items("nova_host_services"), variables.text("nova_host_exec"), api_unit)
    python = _python(host["prefix"], variables.text("nova_host_python"), variables.text("nova_host_manage"))
    code = earlier.get("code", {"error": "not asked"})
    if variables.flag("nova_host_probe") and host["kinds"]:
        code = read_probe(task.python(_ROLE, "probe.py", python))
    name = variables.text("nova_host_name") or code.get("host")
    names = [name] if name else earlier.get("names") or _likely_names(task)
    return {"facts": {**host, "code": code, "names": names, "python": python}}


def _python(prefix: list[str], python: str, manage: str) -> list[str]:
    return [*prefix, python, "-"] if python else [*prefix, "sh", "-c", _BY_SHEBANG, manage]


def _likely_names(task: Task) -> list[str]:
    gathered = task.variables.values.get("ansible_facts", {})
    names = (gathered.get("fqdn"), gathered.get("nodename"), task.variables.host)
    return list(dict.fromkeys(plain(name) for name in names if name))


def choose_control(task: Task) -> dict[str, Any]:
    variables, groups = task.variables, task.variables.values["groups"]
    grouped = (plain(groups.get(name, [])) for name in task.items("nova_host_control_groups"))
    # A cell's own conductor sees only that cell.
    with_api = set(groups.get("nova_api", ()))
    control = variables.text("nova_host_control") or min(
        next(filter(None, grouped), None) or _conductors(task),
        key=lambda name: (name not in with_api, name),
        default="",
    )
    if control not in groups["all"]:
        why = f"{control} is not in the inventory" if control else "cannot tell which to use"
        raise UpstepError(
            f"Upstep reads nova's service records on a control host, and {why}.",
            fix="set upstep_nova_control_host to the inventory name of a host that runs nova-conductor.",
        )
    return {"control": control}


def _conductors(task: Task) -> list[str]:
    """In a run over some of the hosts, its own conductors would give another answer each time."""
    limited = task.fact("upstep_run").get("limited", "ansible_limit" in task.variables.values)
    if limited or task.variables.read(settings.HOSTS) != settings.HOSTS.default:
        return []
    return [name for name, host in task.fact_of_each_host("nova_host_facts") if "conductor" in host["kinds"]]


def read_records(task: Task, control: str) -> dict[str, Any]:
    # The inventory may call nova in another way there than on the host that the task runs for.
    there = task.variables.of_host(control)
    prefix, python, manage = (
        there.read(setting)
        if setting.variable in there.values or task.variables.text(own) == task.variables.read(setting)
        else task.variables.text(own)
        for own, setting in (
            ("nova_host_exec", settings.NOVA_EXEC),
            ("nova_host_python", settings.NOVA_PYTHON),
            ("nova_host_manage", settings.NOVA_MANAGE),
        )
    )
    found = describe(task.shell(_ROLE, "services.sh"), prefix=prefix)["prefix"]
    argv = [*_python(found, python, manage), "--records"]
    return {
        "fleet": {**read_probe(task.python(_ROLE, "probe.py", argv)), "control": control, "prefix": found}
    }
