"""The stored form of a workflow's plan, run.json, which is all that the runtime knows of it."""

from __future__ import annotations

from typing import Any, TypedDict

MANIFEST_FILE = "run.json"
MANIFEST_VERSION = 1
DEFAULT_PREFIX = "upstep_default_"


class TaskEntry(TypedDict):
    name: str
    origin: str
    secret: bool
    includes: bool


class UnitEntry(TypedDict):
    verb: str
    unit: str
    tags: list[str]
    when: list[str]
    loop_variable: str
    loop: Any


class StepEntry(TypedDict):
    file: str
    tasks: list[TaskEntry]
    units: list[UnitEntry]


class UserEntry(TypedDict):
    origin: str
    tags: list[str]
    when: list[str]
    """The conditions that can be tested before the run."""


class NeedEntry(TypedDict):
    kind: str
    name: str
    provider: str
    to_parse: bool
    users: list[UserEntry]


class PinEntry(TypedDict):
    value: str
    origin: str
    path: str
    step: str


class MemberEntry(TypedDict):
    name: str
    hosts: str
    services: list[str]


class RoleEntry(MemberEntry):
    digest: str
    strategy: str
    control_plane: bool
    from_roles_file: bool
    holds_storage: bool
    update_serial: int | str | None
    upgrade_batch_size: int | None
    variables: dict[str, Any]
    secrets: dict[str, Any]
    skipped_results: list[str]
    mentioned: list[str]
    overridden: list[str]
    """Supplied under DEFAULT_PREFIX: under their own names they would beat the tasks' own ``vars``."""
    carried: list[str]
    foreign: list[str]
    """Read, but set by no task of the plan."""
    needs: list[NeedEntry]
    pins: list[PinEntry]
    steps: dict[str, StepEntry]


class OrderEntry(TypedDict):
    id: str
    key: str
    number: int | None
    after_converge: bool
    bootstrap_only: bool


class Manifest(TypedDict):
    version: int
    workflow: str
    digest: str
    default_id: str
    open_parameters: list[str]
    """Those given as options that are known not to be hidden."""
    order: list[OrderEntry]
    fleet: list[MemberEntry]
    roles: list[RoleEntry]
