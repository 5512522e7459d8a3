"""The stored form of a workflow's plan, run.json, which is all that the runtime knows of it."""

from __future__ import annotations

from typing import Any, TypedDict

MANIFEST_FILE = "run.json"
MANIFEST_VERSION = 2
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
    included: list[str]
    """The files that it includes, which pre-flight loads too."""


class UserEntry(TypedDict):
    origin: str
    tags: list[str]
    when: list[str]
    """The conditions that can be tested before the run."""
    converges: bool


class NeedEntry(TypedDict):
    kind: str
    name: str
    provider: str
    to_parse: bool
    with_hosts: bool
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
    former_digests: list[str]
    """What version 1 had for the same tasks."""
    has_site_data: bool
    """The digest covers images or a folder's data, which those do not."""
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
    phase: str
    """Empty but for a config-download folder's stage."""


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
    config_dir: str
    folder_digest: str
    setup: dict[str, str]
    """The files that load the folder's variables, for the overcloud and for the undercloud."""
    setup_modules: list[str]
    excluded_hosts: list[str]
    notes: list[str]
    """What the run leaves undone, for its summary."""


def from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """It knew no config-download folder, no groups and no excluded hosts."""

    def need(old: dict[str, Any]) -> dict[str, Any]:
        return {**old, "with_hosts": False, "users": [{**user, "converges": False} for user in old["users"]]}

    def role(old: dict[str, Any]) -> dict[str, Any]:
        steps = {name: {**step, "included": []} for name, step in old["steps"].items()}
        added = {"former_digests": [], "has_site_data": False}
        return {**old, **added, "needs": list(map(need, old["needs"])), "steps": steps}

    return {
        **stored,
        **{
            "version": 2,
            "config_dir": "",
            "folder_digest": "",
            "setup": {},
            "setup_modules": [],
            "excluded_hosts": [],
            "notes": [],
        },
        "order": [{**step, "phase": ""} for step in stored["order"]],
        "roles": list(map(role, stored["roles"])),
    }
