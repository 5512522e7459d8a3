"""The stored form of a workflow's plan, run.json, which is all that the runtime knows of it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypedDict, cast

MANIFEST_FILE = "run.json"
MANIFEST_VERSION = 2
ORIGIN_VARIABLE = "upstep_origin"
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


class OtherEntry(TypedDict):
    """A stop or a start of a container, a cluster resource, or the node in its cluster."""

    verb: str
    kind: str
    target: str
    tags: list[str]
    when: list[str]


class DownloadEntry(TypedDict):
    """_plan/downloads.py explains the fields."""

    kind: str
    name: str
    how: dict[str, Any]
    scope: dict[str, Any]
    tags: list[str]
    when: list[str]
    certain: bool


class StepEntry(TypedDict):
    file: str
    tasks: list[TaskEntry]
    units: list[UnitEntry]
    others: list[OtherEntry]
    downloads: list[DownloadEntry]
    notes: dict[str, list[str]]
    """What the journal is to keep once the step is done. It may hold Jinja2."""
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


class HazardEntry(TypedDict):
    rule: str
    message: str
    fix: str


class MemberEntry(TypedDict):
    name: str
    hosts: str
    services: list[str]


class RoleEntry(MemberEntry):
    digest: str
    equal_digests: list[str]
    """What 0.2.0, which hid less, had for this very plan. Its own files lack the key."""
    former_digests: list[str]
    """What version 1 had for the same tasks."""
    has_site_data: bool
    """The digest covers images or a folder's data, which those do not."""
    strategy: str
    control_plane: bool
    from_roles_file: bool
    storage: list[str]
    """Its services that hold data."""
    drivers: list[str]
    """Those that its services call for, if it rolls."""
    images: list[str]
    """Those that the config-download folder's converge starts."""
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
    supplied: dict[str, Any]
    """Variables for the drivers."""
    rolling_hazards: list[HazardEntry]
    """What makes it unsafe to have old and new hosts together, unless the rule is accepted."""
    needs_batches: str
    """Why its tasks cannot run in a window; empty if they can."""
    includes: dict[str, dict[str, Any]]
    """The tasks that bring in a file or a role, which may have such a reason too."""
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
    site_roles: list[str]
    """Also those that were not read."""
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


def with_pins(role: dict[str, Any], pins: list[PinEntry]) -> dict[str, Any]:
    """Put nova's compute pins into a role's entry, in terms that need no knowledge of nova."""
    hazards = [
        {
            "rule": "pin-empty",
            "message": f"The plan leaves nova's compute pin empty ({pin['origin']}), which means no cap, "
            "while old and new hosts run together.",
            "fix": "Set the pin's parameter to auto, or add pin-empty to upstep_accept.",
        }
        for pin in pins
        if not pin["value"].strip()
    ]
    paths = {name: [pin["path"] for pin in pins if pin["step"] == name] for name in role["steps"]}
    steps = {
        name: {**step, "notes": {"pin_files": paths[name]} if paths[name] else {}}
        for name, step in role["steps"].items()
    }
    supplied = {"upstep_plan_pins": [pin["value"] for pin in pins]}
    return {**role, "steps": steps, "supplied": supplied, "rolling_hazards": hazards[:1]}


def from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """It knew no config-download folder, no groups, no excluded hosts, no window and no driver."""

    def need(old: dict[str, Any]) -> dict[str, Any]:
        return {**old, "with_hosts": False, "users": [{**user, "converges": False} for user in old["users"]]}

    def role(old: dict[str, Any]) -> dict[str, Any]:
        new = {
            **old,
            "needs": list(map(need, old["needs"])),
            "steps": {
                name: {**step, "included": [], "others": [], "downloads": []}
                for name, step in old["steps"].items()
            },
            "storage": ["storage"] if old["holds_storage"] else [],
            "drivers": [],
            "images": [],
            "former_digests": [],
            "has_site_data": False,
            "needs_batches": "an earlier Upstep rendered this playbook; render it again",
        }
        return with_pins(new, new.pop("pins"))

    return {
        **without_plan(stored["workflow"]),
        **stored,
        "version": 2,
        "order": [{**step, "phase": ""} for step in stored["order"]],
        "roles": list(map(role, stored["roles"])),
    }


def without_plan(workflow: str, roles: Iterable[str] = ()) -> Manifest:
    """For a run whose stages come from elsewhere, as finalize's do."""
    role: dict[str, Any] = {
        "steps": {},
        "services": [],
        "needs": [],
        "control_plane": True,
        "needs_batches": "",
        "includes": {},
    }
    role |= {"strategy": "rolling", "update_serial": None, "upgrade_batch_size": None}
    return {
        "version": MANIFEST_VERSION,
        "workflow": workflow,
        "digest": "",
        "default_id": workflow,
        "open_parameters": [],
        "order": [],
        "site_roles": [],
        "fleet": [],
        "roles": [cast(RoleEntry, {**role, "name": name}) for name in roles],
        "config_dir": "",
        "folder_digest": "",
        "setup": {},
        "setup_modules": [],
        "excluded_hosts": [],
        "notes": [],
    }
