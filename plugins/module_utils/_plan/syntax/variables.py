"""Which variables a task sets and reads, and which of them come with Ansible or with Upstep."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from ..._base.secrets import MARKER
from ..._base.yaml_text import has_jinja
from ..._model.tripleo import SERVICE_VARIABLE
from ..model import Occurrence, Task
from .jinja import Mentions, as_template, mentions, strings

CONDITION_KEYWORDS = frozenset({"changed_when", "failed_when", "until"})
_FROM_ANSIBLE = frozenset(
    """cycler dict environment group_names groups hostvars inventory_dir inventory_file inventory_hostname
    inventory_hostname_short joiner lipsum lookup namespace now omit play_hosts playbook_dir q query range
    role_names role_path undef vars""".split()
)
_FROM_UPSTEP = frozenset({"enabled_services", "is_bootstrap_node", "step", "tripleo_role_name"})
_FACT_MODULES = {"service_facts": "services", "package_facts": "packages"}


def facts_set(task: Task) -> dict[str, Any]:
    if task.action != "set_fact":
        return {}
    return {str(name): value for name, value in task.arguments.items() if name != "cacheable"}


def variables_set(task: Task) -> list[str]:
    names = list(facts_set(task))
    if task.action in _FACT_MODULES:
        names.append(_FACT_MODULES[task.action])
    if task.action == "getent":
        names.append(f"getent_{task.arguments.get('database')}")
    return [*names, task.keywords["register"]] if "register" in task.keywords else names


def is_supplied(name: str, services: Collection[str]) -> bool:
    if name in _FROM_ANSIBLE or name in _FROM_UPSTEP or name.startswith("ansible_") or MARKER.search(name):
        return True
    found = SERVICE_VARIABLE.fullmatch(name)
    return bool(found and found["service"] in services)


def is_from_upstep(name: str) -> bool:
    return name in _FROM_UPSTEP or bool(SERVICE_VARIABLE.fullmatch(name))


def _conditions(value: Any) -> Iterator[Mentions]:
    return (mentions(as_template(text)) for text in strings(value))


def _templates(value: Any) -> Iterator[Mentions]:
    return (mentions(text) for text in strings(value) if has_jinja(text))


def mentions_before_run(occurrence: Occurrence) -> Iterator[Mentions]:
    """All the Jinja2 that Ansible reads to run the task, its blocks' included."""
    task = occurrence.task
    yield from _conditions(occurrence.remaining_when)
    for owner in occurrence.chain:
        yield from _templates(
            [value for key, value in owner.keywords.items() if key not in CONDITION_KEYWORDS]
        )
    yield from _templates([task.free_form, dict(task.arguments)])
    if task.action == "assert":
        yield from _conditions(task.arguments.get("that"))


def mentions_after_run(task: Task) -> Iterator[Mentions]:
    """The conditions that already see the task's own result."""
    return _conditions([task.keywords.get(key) for key in sorted(CONDITION_KEYWORDS)])


def all_mentions(occurrence: Occurrence) -> list[Mentions]:
    shown = occurrence.task.arguments.get("var") if occurrence.task.action == "debug" else None
    return [*mentions_before_run(occurrence), *mentions_after_run(occurrence.task), *_conditions(shown)]


def local_names(occurrence: Occurrence) -> set[str]:
    """The variables that exist for this task alone."""
    names = set()
    for keywords in (owner.keywords for owner in occurrence.chain):
        if any(key == "loop" or key.startswith("with_") for key in keywords):
            control = keywords["loop_control"] if isinstance(keywords.get("loop_control"), dict) else {}
            names |= {str(control.get("loop_var", "item")), str(control.get("index_var", ""))}
        names.update(keywords["vars"] if isinstance(keywords.get("vars"), dict) else ())
    return names


def variables_read(occurrence: Occurrence) -> dict[str, bool]:
    """Each variable that the task takes from outside itself, and whether it can do without."""
    before = list(mentions_before_run(occurrence))
    after = list(mentions_after_run(occurrence.task))
    own = {occurrence.task.keywords.get("register")}
    tested = {name for found in before + after for name in found.tested}
    reads = [(name, found) for found in before for name in found.variables]
    reads += [(name, found) for found in after for name in found.variables - own]
    local = local_names(occurrence)
    optional: dict[str, bool] = {}
    for name, found in sorted(reads, key=lambda read: read[0]):
        if name not in local:
            optional[name] = optional.get(name, True) and (name in found.guarded or name in tested)
    return optional
