"""Turn what a template holds into tasks: find the action; give arguments, tags and conditions one form."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from keyword import iskeyword
from typing import Any

from ..._base.errors import Origin
from ..._base.yaml_text import has_jinja
from ..._model.extraction import Located
from ..model import SECTIONS, Clause, Fault, Repair, Task
from .arguments import FREE_FORM_ACTIONS, read_pairs, split_command, words
from .catalogue import BUILTIN_MODULES, FILE_MODULES, MOVED_MODULES, full_name, provider, short_name

BLOCK_KEYWORDS = frozenset(
    """any_errors_fatal become become_exe become_flags become_method become_user check_mode collections
    connection debugger delegate_facts delegate_to diff environment ignore_errors ignore_unreachable
    module_defaults no_log notify port remote_user run_once throttle timeout vars""".split()
)
RETIRED_KEYWORDS = frozenset("always_run static su su_user sudo sudo_user warn".split())
_TASK_KEYWORDS = BLOCK_KEYWORDS.union(
    RETIRED_KEYWORDS,
    "async changed_when delay failed_when loop loop_control poll register retries until".split(),
)
_OWN_FIELDS = ("name", "when", "tags")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_PACKAGE_MANAGER = ("{{ansible_pkg_mgr}}", "{{ansible_facts.pkg_mgr}}", "{{ansible_facts['pkg_mgr']}}")
_TAKES_TEXT = FREE_FORM_ACTIONS | FILE_MODULES | {"include", "include_vars", "meta"}


def read_task(body: Any, *, service: str, origin: Origin) -> Task:
    if not isinstance(body, dict):
        return Task(origin, service, faults=(Fault("not-a-task", f"{json.dumps(body)[:80]} is not a map"),))
    task = Task(
        origin=getattr(body, "origin", origin),
        service=service,
        name="" if body.get("name") is None else str(body["name"]),
        tags=_tags(body.get("tags")),
        include=getattr(body, "include", None),
    )
    task = _with_when(task, body.get("when"))
    rest = {str(key): value for key, value in body.items() if key not in _OWN_FIELDS}
    task = _with_variables(task, rest)
    task = _read_block(task, rest) if any(key in rest for key in SECTIONS) else _read_action(task, rest)
    return _with_provenance(task, body) if isinstance(body, Located) else task


def flattened(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [item for member in value for item in flattened(member)]
    return [] if value is None or value == "" else [value]


def _with_provenance(task: Task, body: Located) -> Task:
    inner = [lineage.task for lineage in task.walk()][1:]
    inputs = {used for child in inner for used in child.inputs}
    notices = {notice for child in inner for notice in child.notices}
    return replace(
        task,
        inputs=tuple(used for used in body.inputs if used not in inputs),
        notices=tuple(notice for notice in body.notices if notice not in notices),
    )


def _faulty(task: Task, fault: Fault) -> Task:
    return replace(task, faults=(*task.faults, fault))


def _tags(value: Any) -> tuple[str, ...]:
    items = [str(item) for item in flattened(value)]
    tags = (tag.strip() for item in items for tag in ([item] if has_jinja(item) else item.split(",")))
    return tuple(dict.fromkeys(filter(None, tags)))


def _with_when(task: Task, value: Any) -> Task:
    clauses: list[Clause] = []
    for item in flattened(value):
        if isinstance(item, dict):
            # An old core takes a map for true, so the task must not run on it.
            task = _faulty(task, Fault("not-a-task", f"its condition is a map, {json.dumps(item)[:80]}"))
        elif isinstance(item, str):
            clauses.extend(filter(None, [item.strip()]))
        else:
            clauses.append(bool(item))
    if isinstance(value, list) and any(isinstance(item, list) for item in value):
        task = replace(task, repairs=(Repair("nested-condition", "a list in a list", "one list"),))
    return replace(task, when=tuple(clauses))


def _with_variables(task: Task, rest: dict[str, Any]) -> Task:
    """Leaves ``vars`` in ``rest`` as a map, or not at all."""
    if isinstance(rest.get("vars", {}), dict):
        return task
    maps = flattened(rest.pop("vars"))
    if not all(isinstance(item, dict) for item in maps):
        return _faulty(task, Fault("bad-arguments", "its vars are not a map"))
    if not maps:
        return task
    rest["vars"] = {name: value for item in maps for name, value in item.items()}
    return replace(task, repairs=(*task.repairs, Repair("retired-keyword", "vars as a list", "one map")))


def _read_block(task: Task, rest: dict[str, Any]) -> Task:
    sections = {
        section: tuple(
            read_task(body, service=task.service, origin=task.origin) for body in flattened(rest.get(section))
        )
        for section in SECTIONS
        if section in rest or section == "block"
    }
    keywords = {key: value for key, value in rest.items() if key not in SECTIONS}
    strangers = [key for key in keywords if key not in BLOCK_KEYWORDS | RETIRED_KEYWORDS]
    if strangers and not (task.include and task.include.dynamic):
        task = _faulty(task, Fault("several-actions", f"a block cannot have {', '.join(strangers)}"))
        if not any(sections.values()):
            # As a block it would have no task to be accounted for.
            return task
    return replace(task, sections=sections, keywords=keywords)


def _read_action(task: Task, rest: dict[str, Any]) -> Task:
    extra = rest.pop("args", None) or {}
    keywords = {key: value for key, value in rest.items() if key in _TASK_KEYWORDS or key.startswith("with_")}
    actions = {key: value for key, value in rest.items() if key not in keywords}
    if not actions:
        return _faulty(task, Fault("no-action", "it names no module"))
    if len(actions) > 1:
        known = [key for key in actions if short_name(key) in BUILTIN_MODULES or key in MOVED_MODULES]
        strangers = ", ".join(key for key in actions if key not in known[:1])
        return _faulty(task, Fault("several-actions", f"{strangers} is neither its one module nor a keyword"))
    ((module, value),) = actions.items()
    if module in ("action", "local_action"):
        keywords |= {"delegate_to": "localhost"} if module == "local_action" else {}
        module, value, given = _named_action(value)
        extra = {**extra, **given} if isinstance(extra, dict) else extra
        if module.replace(" ", "") in _PACKAGE_MANAGER:
            task = replace(task, repairs=(*task.repairs, Repair("retired-keyword", module, "package")))
            module = "package"
        elif has_jinja(module) or (given and not isinstance(extra, dict)):
            return _faulty(task, Fault("bad-arguments", "only the run could tell what its action is"))
    register = keywords.get("register")
    if "register" in keywords and not _is_variable_name(register):
        task = _faulty(task, Fault("bad-register", str(keywords.pop("register"))))
    if not module:
        return _faulty(task, Fault("no-action", "its action names no module"))
    if not isinstance(extra, dict):
        keywords["args"], extra = extra, {}
    return _with_arguments(replace(task, module=full_name(module), keywords=keywords), value, extra)


def _is_variable_name(name: Any) -> bool:
    return isinstance(name, str) and bool(_IDENTIFIER.fullmatch(name)) and not iskeyword(name)


def _named_action(value: Any) -> tuple[str, str | None, dict[str, Any]]:
    """The module of an ``action``, the text that follows it, and the arguments given beside it."""
    given = dict(value) if isinstance(value, dict) else {"module": value}
    line = str(given.pop("module", None) or "").strip()
    nested = given.pop("args", None)
    if nested:
        given |= nested if isinstance(nested, dict) else read_pairs(str(nested)) or {"args": nested}
    _, end = (words(line) or [(0, len(line.partition(" ")[0]))])[0]
    return line[:end], line[end:].lstrip() or None, given


def _with_arguments(task: Task, value: Any, extra: dict[str, Any]) -> Task:
    if value is None or isinstance(value, dict):
        return replace(task, arguments={**extra, **(value or {})})
    if isinstance(value, bool) and task.action in FREE_FORM_ACTIONS:
        value = str(value).lower()
    if not isinstance(value, str):
        return _faulty(task, Fault("bad-arguments", f"{task.action} takes a map or text, not {value!r:.60}"))
    if words(value) is None:
        return _faulty(task, Fault("bad-arguments", "a quote or a Jinja2 block is left open"))
    if task.action in FREE_FORM_ACTIONS:
        # The options would go under args, which a template has taken.
        command, options = (value, {}) if "args" in task.keywords else split_command(value)
        return replace(task, free_form=command, arguments={**extra, **options})
    pairs = read_pairs(value)
    if pairs is not None:
        return replace(task, arguments={**extra, **pairs})
    # What is wrong with a misspelt module is its name, which the checks report.
    known = task.action in BUILTIN_MODULES or provider("module", task.module)
    if known and task.action not in _TAKES_TEXT and (stray := _stray_word(value)):
        return _faulty(task, Fault("bad-arguments", f"'{stray}' is not key=value; quote a value with spaces"))
    return replace(task, free_form=value, arguments=extra)


def _stray_word(text: str) -> str:
    found = (text[start:end] for start, end in words(text) or [])
    return next((word for word in found if "=" not in word and word != "\\" and not has_jinja(word)), "")
