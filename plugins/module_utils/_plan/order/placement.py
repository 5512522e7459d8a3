"""Place the tasks of one merged list in steps, and account for those that land in none."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..._model.workflows import (
    FAST_FORWARD,
    FAST_FORWARD_POST,
    FIRST_BOOTSTRAP_STEP,
    LAST_STEP,
    SKIP_TAG_LISTS,
)
from ..model import Dialect, Lineage, Omission, Placed, Reason, Step, Task, TaskList
from .conditions import HIGHEST_STEP, Moment, is_switched_off, named_steps, tests_step, what_remains

STEP_TAG = re.compile(r"step(0|[1-9][0-9]{0,8})")
EVERY_STEP_TAGS = frozenset({"always", "common"})
RUNNABLE_FAULTS = ("bad-register", "bad-jinja")


@dataclass(frozen=True)
class Rules:
    """The operator's and the templates' say in placement."""

    dialect: Dialect | None = None
    max_step: int | None = None
    skipped_tags: frozenset[str] = frozenset()
    releases: tuple[str, ...] = ()


def tagged_steps(tags: Iterable[str]) -> set[int]:
    return {int(found[1]) for found in map(STEP_TAG.fullmatch, tags) if found}


def has_step_condition(lineage: Lineage) -> bool:
    return any(map(tests_step, lineage.when))


def order_note(tasks: TaskList) -> str:
    """How Queens and Rocky ordered a step of this list otherwise; empty if they did not."""
    if tasks.key != "upgrade_tasks" or not tasks.has_step_conditions:
        return ""
    moved = set()
    for step in tasks.steps:
        keys = [min(_steps_in(placed.task), default=-1) for placed in step.tasks]
        moved |= {
            placed.task for index, placed in enumerate(step.tasks) if keys[index] < max(keys[: index + 1])
        }
    return (
        f"{len(moved)} task(s) or block(s) of {tasks.key} have no single step, and run in place. "
        "In Queens and Rocky, TripleO ran them first in each step."
        if moved
        else ""
    )


def _steps_in(task: Task) -> set[int]:
    return named_steps(task.when)[0] or tagged_steps(task.tags)


def place(key: str, tasks: Sequence[Task], rules: Rules, collapsed: Iterable[Omission] = ()) -> TaskList:
    placer = _Placer(key, tasks, rules)
    steps = tuple(step for step in placer.steps() if step.tasks)
    # A task that is switched off stays only so that its result reads as skipped.
    placed = {
        found.task for step in steps for found in step.occurrences() if False not in found.remaining_when
    }
    omissions = [Omission(leaf, *placer.reason(leaf)) for leaf in placer.leaves if leaf.task not in placed]
    return TaskList(
        key=key,
        tasks=tuple(tasks),
        dialect=placer.dialect,
        dialect_given=rules.dialect is not None,
        has_step_tags=placer.has_step_tags,
        has_step_conditions=placer.has_step_conditions,
        steps=steps,
        omissions=(*collapsed, *omissions),
    )


class _Placer:
    def __init__(self, key: str, tasks: Sequence[Task], rules: Rules) -> None:
        self.key, self.tasks, self.rules = key, tasks, rules
        self.leaves = [lineage for task in tasks for lineage in task.walk() if not lineage.task.sections]
        self.has_step_tags = any(tagged_steps(leaf.tags) for leaf in self.leaves)
        self.has_step_conditions = any(map(has_step_condition, self.leaves))
        tags_only = self.has_step_tags and not self.has_step_conditions
        self.dialect: Dialect = rules.dialect or ("tags" if tags_only else "conditions")
        self.skipped_tags = rules.skipped_tags if key in SKIP_TAG_LISTS else frozenset()
        self.releases: Sequence[str | None] = {
            FAST_FORWARD: rules.releases[:-1],
            FAST_FORWARD_POST: rules.releases[-1:],
        }.get(key, [None])
        self.selectors = {leaf.task: self._selected_steps(leaf) for leaf in self.leaves}
        self.barred = {leaf.task for leaf in self.leaves if self._bar(leaf)}
        self.numbers = self._numbers()

    def _selected_steps(self, leaf: Lineage) -> set[int] | None:
        """The steps that its tags allow; None for all."""
        tagged = tagged_steps(leaf.tags)
        if self.key == FAST_FORWARD_POST or leaf.tags & EVERY_STEP_TAGS:
            return None
        if has_step_condition(leaf):
            return tagged if tagged and self.dialect == "tags" else None
        return tagged if tagged or self.dialect == "tags" else None

    def _bar(self, leaf: Lineage) -> tuple[Reason, str] | None:
        for fault in (fault for task in leaf.chain for fault in task.faults):
            if fault.kind not in RUNNABLE_FAULTS:
                return "broken", f"Ansible cannot run it: {fault.detail}"
        if skipped := leaf.tags & self.skipped_tags:
            return "skipped-tag", f"SkipUpgradeConfigTags has {', '.join(sorted(skipped))}"
        return None

    def _may_run(self, leaf: Lineage, number: int) -> bool:
        selected = self.selectors[leaf.task]
        if leaf.task in self.barred or (selected is not None and number not in selected):
            return False
        return any(
            what_remains(leaf.when, Moment(str(number), release)) is not None for release in self.releases
        )

    def _numbers(self) -> list[int]:
        """TripleO's range, and the steps beyond it that a task names."""
        usual = range(LAST_STEP.get(self.key, -1) + 1)
        numbers = set(usual)
        for leaf in self.leaves if usual else ():
            exact, edges = named_steps(leaf.when)
            exact |= self.selectors[leaf.task] or set()
            named = {number for number in exact - set(usual) if self._may_run(leaf, number)}
            if not named and not any(self._may_run(leaf, number) for number in usual):
                named = self._steps_beyond(leaf, edges)
            numbers |= named
        return sorted(numbers)

    def _steps_beyond(self, leaf: Lineage, edges: set[int]) -> set[int]:
        """For a range that lies wholly beyond TripleO's: all its steps, or its first if it has no end."""
        last = min(max(edges, default=0), HIGHEST_STEP)
        held = [number for number in range(last + 1) if self._may_run(leaf, number)]
        return set(held[:1] if last in held else held)

    def _is_cut(self, number: int) -> bool:
        # One option serves all lists, and the value that suits the others would halve a fast-forward.
        floor = LAST_STEP[FAST_FORWARD] if self.key == FAST_FORWARD else 0
        return self.rules.max_step is not None and number > max(self.rules.max_step, floor)

    def steps(self) -> Iterator[Step]:
        for release in self.releases:
            if self.key == FAST_FORWARD_POST:
                yield Step(
                    self.key, None, self._section(self.tasks, None, Moment(None, release)), release or ""
                )
            for number in self.numbers:
                if not self._is_cut(number):
                    yield Step(
                        key=self.key,
                        number=number,
                        tasks=self._section(self.tasks, number, Moment(str(number), release)),
                        release=release or "",
                        late=number > LAST_STEP[self.key],
                        bootstrap_only=self.key == FAST_FORWARD and number >= FIRST_BOOTSTRAP_STEP,
                    )

    def _section(
        self, tasks: Iterable[Task], number: int | None, moment: Moment, off: bool = False
    ) -> tuple[Placed, ...]:
        return tuple(filter(None, (self._placed(task, number, moment, off) for task in tasks)))

    def _placed(self, task: Task, number: int | None, moment: Moment, off: bool) -> Placed | None:
        live = [clause for clause in task.when if not is_switched_off(clause)]
        when = what_remains(live, moment)
        if when is None:
            return None
        if len(live) < len(task.when):
            when, off = (False,), True
        if not task.sections:
            selected = self.selectors[task]
            wanted = task not in self.barred and (selected is None or number in selected)
            return Placed(task, when) if wanted and (not off or "register" in task.keywords) else None
        sections = {name: self._section(inner, number, moment, off) for name, inner in task.sections.items()}
        if not sections["block"]:
            sections.pop("rescue", None)
        kept = {name: inner for name, inner in sections.items() if inner or name == "block"}
        return Placed(task, when, kept) if any(kept.values()) else None

    def reason(self, leaf: Lineage) -> tuple[Reason, str]:
        if bar := self._bar(leaf):
            return bar
        if any(map(is_switched_off, leaf.when)):
            return "disabled", "its condition is false"
        if self.selectors[leaf.task] == set():
            return "no-step", "no step selects it: the list goes by step tags, and it has none"
        possible = [number for number in self.numbers if self._may_run(leaf, number)]
        if possible and all(map(self._is_cut, possible)):
            return "max-step", f"step {possible[0]} is beyond the highest step allowed, {self.rules.max_step}"
        if possible:
            return "idle-rescue", "it rescues a block that has no task in its step"
        if self.key in (FAST_FORWARD, FAST_FORWARD_POST) and self._is_for_another_release(leaf):
            return "disabled", f"it is for no release among {', '.join(map(str, self.releases))}"
        return "never-true", "its condition holds in no step"

    def _is_for_another_release(self, leaf: Lineage) -> bool:
        moments = [Moment(str(number)) for number in self.numbers] or [Moment()]
        return any(what_remains(leaf.when, moment) is not None for moment in moments)
