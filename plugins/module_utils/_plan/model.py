"""The plan: the one model that checks and renderers read. Hidden values are in it only as markers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from .._base.errors import Origin
from .._model.deployment import Deployment
from .._model.extraction import Input, Notice
from .._model.script import Include
from .._model.workflows import CONVERGE, Workflow

_COMMENT = re.compile(r"^[ \t]*#.*$", re.MULTILINE)
SECTIONS = ("block", "rescue", "always")
Clause = str | bool
"""One item of a ``when``."""
Strategy = Literal["lockstep", "rolling"]
Dialect = Literal["tags", "conditions"]
FaultKind = Literal[
    "not-a-task", "no-action", "several-actions", "bad-arguments", "bad-register", "bad-jinja"
]
Reason = Literal[
    "collapsed",
    "broken",
    "no-step",
    "disabled",
    "never-true",
    "skipped-tag",
    "max-step",
    "idle-rescue",
    "undercloud",
]
Position = tuple[int, int, int, int, int]
"""Orders the steps and stages of all the roles of a workflow."""


@dataclass(frozen=True)
class Repair:
    """A rewrite that keeps a task's meaning on every supported ansible-core."""

    kind: str
    before: str
    after: str


@dataclass(frozen=True)
class Fault:
    """Something wrong in a task that no rewrite mends."""

    kind: FaultKind
    detail: str


@dataclass(frozen=True, eq=False)
class Task:
    """A task or block of a template, after repairs. It is equal only to itself."""

    origin: Origin
    service: str
    name: str = ""
    module: str = ""
    """As it is rendered; empty for a block, and for a task that is too broken to run."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    free_form: str | None = None
    when: tuple[Clause, ...] = ()
    tags: tuple[str, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)
    """All other keywords: register, vars, loop, ..."""
    sections: Mapping[str, tuple[Task, ...]] = field(default_factory=dict)
    """A block's block, rescue and always."""
    repairs: tuple[Repair, ...] = ()
    faults: tuple[Fault, ...] = ()
    inputs: tuple[Input, ...] = ()
    notices: tuple[Notice, ...] = ()
    include: Include | None = None

    @property
    def action(self) -> str:
        return self.module.rpartition(".")[2]

    @property
    def label(self) -> str:
        return (
            self.name
            or self.action
            or (self.include and self.include.file)
            or ("block" if self.sections else "unnamed task")
        )

    @property
    def script(self) -> str:
        """What a shell, command or raw task runs, without comments and continuations."""
        if self.action not in ("shell", "command", "raw"):
            return ""
        argv = self.arguments.get("argv")
        listed = " ".join(map(str, argv)) if isinstance(argv, list) else ""
        command = self.free_form or str(self.arguments.get("cmd", listed))
        return _COMMENT.sub("", command.replace("\\\n", " "))

    def walk(self, parents: tuple[Task, ...] = ()) -> Iterator[Lineage]:
        """This task and all inside it, in order."""
        yield Lineage(self, parents)
        for tasks in self.sections.values():
            for task in tasks:
                yield from task.walk((*parents, self))


@dataclass(frozen=True)
class Lineage:
    """A task with the blocks around it, outermost first."""

    task: Task
    parents: tuple[Task, ...] = ()

    @property
    def chain(self) -> tuple[Task, ...]:
        return (*self.parents, self.task)

    @property
    def tags(self) -> frozenset[str]:
        return frozenset(tag for task in self.chain for tag in task.tags)

    @property
    def when(self) -> tuple[Clause, ...]:
        return tuple(clause for task in self.chain for clause in task.when)


@dataclass(frozen=True)
class Occurrence(Lineage):
    """A task, never a block, in one step."""

    remaining_when: tuple[Clause, ...] = ()
    """What is left of its own and its inherited conditions in that step."""


@dataclass(frozen=True, eq=False)
class Placed:
    """A task or block as it stands in one step."""

    task: Task
    when: tuple[Clause, ...] = ()
    sections: Mapping[str, tuple[Placed, ...]] = field(default_factory=dict)

    def occurrences(
        self, parents: tuple[Task, ...] = (), when: tuple[Clause, ...] = ()
    ) -> Iterator[Occurrence]:
        if not self.sections:
            yield Occurrence(self.task, parents, when + self.when)
        for section in self.sections.values():
            for placed in section:
                yield from placed.occurrences((*parents, self.task), when + self.when)


@dataclass(frozen=True, eq=False)
class Step:
    """A step of one list that has tasks, or a stage from a config-download folder's playbooks."""

    key: str
    number: int | None
    """None in the one list that has no steps."""
    tasks: tuple[Placed, ...]
    release: str = ""
    late: bool = False
    """Beyond TripleO's range."""
    bootstrap_only: bool = False
    variables: Mapping[str, Any] = field(default_factory=dict)
    """Those of the folder's play."""
    phase: str = ""
    """Set for a folder's stage alone: a list's step has its list's."""
    position: Position = (0, 0, 0, 0, 0)

    @property
    def converges(self) -> bool:
        return self.phase == CONVERGE

    @property
    def id(self) -> str:
        """Its name in journals and reports."""
        number = "" if self.number is None else f"step {self.number}"
        return " ".join(filter(None, (self.key, self.release, number)))

    def occurrences(self) -> Iterator[Occurrence]:
        for placed in self.tasks:
            yield from placed.occurrences()


@dataclass(frozen=True)
class Omission:
    """A task that runs in no step, and why."""

    lineage: Lineage
    reason: Reason
    detail: str


@dataclass(frozen=True, eq=False)
class TaskList:
    key: str
    tasks: tuple[Task, ...]
    """Top-level tasks in merged order, less the collapsed ones."""
    dialect: Dialect
    has_step_tags: bool
    has_step_conditions: bool
    steps: tuple[Step, ...]
    omissions: tuple[Omission, ...]
    dialect_given: bool = False

    def walk(self) -> Iterator[Lineage]:
        for task in self.tasks:
            yield from task.walk()


@dataclass(frozen=True)
class Use:
    """A task reads a variable that neither Ansible nor Upstep supplies."""

    variable: str
    reader: Occurrence
    step: Step
    guarded: bool
    """By ``default`` or ``is defined``."""
    setter: Occurrence | None
    """The last task that sets it before the read; failing that, the first one after."""
    setter_step: Step | None
    set_before: bool


@dataclass(frozen=True)
class Need:
    """Something that the tasks take from outside."""

    kind: Literal["module", "role", "filter", "test", "variable", "file", "group", "folder"]
    name: str
    provider: str
    """What supplies it; empty if Upstep knows of nothing that does."""
    users: tuple[Lineage, ...]
    to_parse: bool
    """Ansible cannot load the step without it, whatever the tags."""
    with_hosts: bool = False
    """The group must not be empty."""


@dataclass(frozen=True)
class UnitAction:
    """What a task does to a systemd unit."""

    verb: str
    """stop, start, disable or remove."""
    unit: str
    """May hold Jinja2 that only the run can resolve."""
    occurrence: Occurrence
    step: Step


@dataclass(frozen=True)
class Pin:
    """A task sets or removes an option of nova's [upgrade_levels]."""

    option: str
    value: str | None
    """None for a removal."""
    path: str
    occurrence: Occurrence
    step: Step


@dataclass(frozen=True, eq=False)
class Role:
    name: str
    hosts: str
    services: tuple[str, ...]
    from_roles_file: bool = False
    control_plane: bool = False
    storage: tuple[str, ...] = ()
    """Its services that hold data."""
    variables: Mapping[str, Any] = field(default_factory=dict)
    """TripleO's wrapper variables and the services' ansible_group_vars."""
    update_serial: int | str | None = None
    upgrade_batch_size: int | None = None
    update_identifier: str | None = None
    """Set for a node template's package update."""
    notices: tuple[Notice, ...] = ()
    deployment: Deployment = field(default_factory=Deployment)


@dataclass(frozen=True, eq=False)
class Procedure:
    """One role's part in one workflow."""

    workflow: Workflow
    role: Role
    strategy: Strategy
    lists: tuple[TaskList, ...]
    steps: tuple[Step, ...]
    """Those of the lists, in the order in which they run."""
    uses: tuple[Use, ...]
    needs: tuple[Need, ...]
    unit_actions: tuple[UnitAction, ...]
    pins: tuple[Pin, ...]
    stages: tuple[Step, ...]
    """All that runs, in order: the steps, and a config-download folder's stages around them."""
    setup: tuple[Step, ...] = ()
    """The folder's tasks that only set variables, which every run begins with."""
    stage_omissions: tuple[Omission, ...] = ()
    site_needs: tuple[Need, ...] = ()
    """Groups and the folder, of which the templates alone cannot tell whether they are there."""

    def occurrences(self) -> Iterator[tuple[Step, Occurrence]]:
        """In the steps of the lists."""
        return ((step, found) for step in self.steps for found in step.occurrences())

    def all_occurrences(self) -> Iterator[tuple[Step, Occurrence]]:
        return ((step, found) for step in self.stages for found in step.occurrences())

    def omissions(self) -> Iterator[tuple[str, Omission]]:
        """Each with the list, or the folder's file, that holds its task."""
        yield from ((tasks.key, omission) for tasks in self.lists for omission in tasks.omissions)
        yield from ((omission.lineage.task.origin.short, omission) for omission in self.stage_omissions)


@dataclass(frozen=True, eq=False)
class Plan:
    roles: tuple[Role, ...]
    procedures: tuple[Procedure, ...]
    """By workflow, then control plane first. A workflow in which no role has a task is left out."""
    releases: tuple[str, ...] = ()
    as_released: Callable[[], Sequence[Procedure]] = tuple
    """Those that 0.2.0 hid less of, as it had them. They may show passwords, and are only for digests."""
    asked: tuple[str, ...] = ()
    """The workflows that were looked for."""

    @property
    def workflows(self) -> tuple[Workflow, ...]:
        return tuple(dict.fromkeys(procedure.workflow for procedure in self.procedures))

    def of(self, workflow: Workflow) -> tuple[Procedure, ...]:
        return tuple(procedure for procedure in self.procedures if procedure.workflow == workflow)
