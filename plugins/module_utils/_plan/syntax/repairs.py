"""Bring a role's tasks up to date, so that they do the same on every supported ansible-core."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..._base.yaml_text import has_jinja
from ..model import Fault, Repair, Task
from .jinja import as_template, in_expression, mentions, sole_expression, strings, syntax_error
from .jinja_repairs import (
    as_boolean,
    current_filters,
    current_names,
    is_boolean,
    tests_for_filters,
    without_delimiters,
)
from .reading import RETIRED_KEYWORDS, flattened
from .variables import CONDITION_KEYWORDS, facts_set, variables_set

_BOOLEAN_WORDS = {"true": True, "yes": True, "false": False, "no": False}
# Not `package`, which has run item by item in every Ansible that TripleO used.
_SQUASHED = ("apt", "dnf", "yum")
_RENAMED_KEYWORDS = {"sudo": "become", "su": "become", "sudo_user": "become_user", "su_user": "become_user"}


@dataclass(frozen=True)
class Vocabulary:
    """What a role's tasks tell of the variables that they set."""

    own: frozenset[str]
    booleans: frozenset[str]
    facts: frozenset[str]

    @classmethod
    def of(cls, tasks: Iterable[Task]) -> Vocabulary:
        boolean = {"ffu_packages_apply": True, "ansible_check_mode": True}
        own, all_facts = set(), set[str]()
        for task in (lineage.task for top in tasks for lineage in top.walk()):
            local = task.keywords.get("vars")
            facts = facts_set(task)
            all_facts.update(facts)
            for name in (*variables_set(task), *(local if isinstance(local, dict) else ())):
                own.add(name)
                boolean[name] = boolean.get(name, True) and _holds_boolean(facts.get(name))
        booleans = frozenset(name for name, always in boolean.items() if always)
        return cls(frozenset(own), booleans, frozenset(all_facts))


def _holds_boolean(value: Any) -> bool:
    if isinstance(value, str):
        return value.lower() in _BOOLEAN_WORDS or is_boolean(sole_expression(value), ())
    return isinstance(value, bool)


def repaired(task: Task, vocabulary: Vocabulary) -> Task:
    for mend in (_retired_keywords, _warn, _bare_include, _package_loop, _boolean_facts):
        task = mend(task)
    sections = {
        name: tuple(repaired(inner, vocabulary) for inner in tasks) for name, tasks in task.sections.items()
    }
    return _JinjaMender(vocabulary).mend(replace(task, sections=sections) if sections else task)


def _noted(task: Task, kind: str, before: str, after: str, **changes: Any) -> Task:
    return replace(task, repairs=(*task.repairs, Repair(kind, before, after)), **changes)


def _without(mapping: Mapping[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in mapping.items() if name != key}


def _retired_keywords(task: Task) -> Task:
    for old in sorted(RETIRED_KEYWORDS & task.keywords.keys()):
        value = task.keywords[old]
        new = {_RENAMED_KEYWORDS[old]: value} if old in _RENAMED_KEYWORDS else {}
        if old == "su":
            new["become_method"] = "su"
        if old == "always_run" and _BOOLEAN_WORDS.get(str(value).lower()):
            new["check_mode"] = False
        kind = "warn" if old == "warn" else "retired-keyword"
        task = _noted(task, kind, old, ", ".join(new), keywords=new | _without(task.keywords, old))
    return task


def _warn(task: Task) -> Task:
    if task.action in ("command", "shell") and "warn" in task.arguments:
        return _noted(task, "warn", "warn", "", arguments=_without(task.arguments, "warn"))
    return task


def _bare_include(task: Task) -> Task:
    if task.module != "include":
        return task
    looped = any(key == "loop" or key.startswith("with_") for key in task.keywords)
    module = "include_tasks" if looped or has_jinja(task.free_form or "") else "import_tasks"
    return _noted(task, "include", "include", module, module=f"ansible.builtin.{module}")


def _package_loop(task: Task) -> Task:
    """Old cores made one transaction of such a loop, which packages that depend on each other need."""
    if task.action not in _SQUASHED or "with_items" not in task.keywords:
        return task
    others = [_without(task.arguments, "name"), _without(task.keywords, "with_items")]
    texts = [*strings(others), *(as_template(clause) for clause in task.when if isinstance(clause, str))]
    if (
        str(task.arguments.get("name")).replace(" ", "") != "{{item}}"
        or task.keywords.keys() & {"register", "loop_control", *CONDITION_KEYWORDS}
        or any("item" in mentions(text).variables for text in texts if has_jinja(text))
    ):
        return task
    items = task.keywords["with_items"]
    names = flattened(items) if isinstance(items, list) else items
    if not names or (isinstance(items, list) and any(map(has_jinja, strings(items)))):
        return task
    arguments = {**task.arguments, "name": names}
    return _noted(
        task, "package-loop", "with_items", "one list of names", arguments=arguments, keywords=others[1]
    )


def _boolean_facts(task: Task) -> Task:
    for name, value in facts_set(task).items():
        if isinstance(value, str) and value.lower() in _BOOLEAN_WORDS:
            boolean = _BOOLEAN_WORDS[value.lower()]
            after = f"{name}: {str(boolean).lower()}"
            task = _noted(
                task, "boolean-fact", f"{name}: '{value}'", after, arguments={**task.arguments, name: boolean}
            )
    return task


class _JinjaMender:
    """Mends the Jinja2 of one task, and keeps what it changed and what it could not read."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.repairs: list[Repair] = []
        self.faults: list[Fault] = []

    def mend(self, task: Task) -> Task:
        keywords = {
            key: self._conditions(value) if key in CONDITION_KEYWORDS else self._templates(value)
            for key, value in task.keywords.items()
        }
        arguments = {
            key: self._conditions(value)
            if (task.action, key) == ("assert", "that")
            else self._templates(value)
            for key, value in task.arguments.items()
        }
        return replace(
            task,
            when=tuple(self._conditions(list(task.when))),
            free_form=self._templates(task.free_form),
            keywords=keywords,
            arguments=arguments,
            repairs=(*task.repairs, *self.repairs),
            faults=(*task.faults, *self.faults),
        )

    def _rewrites(self) -> Iterator[tuple[str, Callable[[str], str]]]:
        yield "test-as-filter", tests_for_filters
        yield "filter-name", current_filters
        yield "variable-name", partial(current_names, own=self.vocabulary.own)

    def _apply(self, kind: str, before: str, after: str) -> str:
        if after != before:
            lines = zip(before.splitlines(), after.splitlines(), strict=False)
            changed = [(old.strip(), new.strip()) for old, new in lines if old != new]
            self.repairs.extend(Repair(kind, old, new) for old, new in changed)
        return after

    def _templates(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._templates(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._templates(item) for item in value]
        if not isinstance(value, str) or not has_jinja(value):
            return value
        if error := syntax_error(value):
            self.faults.append(Fault("bad-jinja", f"{error}, in {value.strip()[:120]!r}"))
            return value
        for kind, rewrite in self._rewrites():
            value = self._apply(kind, value, rewrite(value))
        return value

    def _conditions(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._conditions(item) for item in value]
        if isinstance(value, (int, float)):
            return bool(value)
        if not isinstance(value, str) or not value.strip():
            return value
        value = self._apply("delimiters", value.strip(), without_delimiters(value.strip()))
        if error := syntax_error(as_template(value)):
            self.faults.append(Fault("bad-jinja", f"{error}, in the condition {value[:120]!r}"))
            return value
        for kind, rewrite in self._rewrites():
            value = self._apply(kind, value, in_expression(rewrite, value))
        strict = as_boolean(value, booleans=self.vocabulary.booleans, facts=self.vocabulary.facts)
        return self._apply("non-boolean", value, strict)
