"""The stored form of a workflow's plan, run.json, which is all that the runtime knows of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, cast

MANIFEST_FILE = "run.json"
MANIFEST_VERSION = 3
ORIGIN_VARIABLE = "upstep_origin"
DEFAULT_PREFIX = "upstep_default_"


class TaskEntry(TypedDict):
    id: str
    """From its text, so that it outlasts a change to the other tasks."""
    name: str
    origin: str
    secret: bool
    kind: str
    """look, check, fact, state (a module that a repeat leaves alone), command or include."""
    tags: list[str]
    sets: list[str]
    reads: list[str]
    checks: list[str]
    """The variables by which it decides to fail."""
    plain: bool
    """In no `rescue` and no `always`."""
    nested: bool
    """In a file that the step's own includes."""
    background: str
    """Whether it `starts` a job that it does not wait for, or `polls` one."""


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
    """What 0.2.0, which hid less, had for this very plan."""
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
    logs_in: bool
    """Whether a task logs in to a registry."""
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
    turn: str
    """The file that has an entry for each of its places."""
    steps: dict[str, StepEntry]


class PlaceEntry(TypedDict):
    """One place in a host's turn."""

    id: str
    kind: str
    """step, drivers, hook or own."""
    phase: str
    pace: str
    """How hosts go through it, where their role's strategy does not say."""
    bootstrap_only: bool


class Manifest(TypedDict):
    version: int
    workflow: str
    digest: str
    default_id: str
    open_parameters: list[str]
    """Those given as options that are known not to be hidden."""
    order: list[PlaceEntry]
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


def without_plan(
    workflow: str, roles: Iterable[str], *, turn: str = "", paces: Mapping[str, str] | None = None
) -> Manifest:
    """For a run that is no more than a turn's file. ``paces`` has its places, in order."""
    lists = ["services", "storage", "drivers", "images", "needs", "rolling_hazards", "skipped_results"]
    lists += ["mentioned", "overridden", "carried", "foreign", "equal_digests", "former_digests"]
    role: dict[str, Any] = {
        **{key: [] for key in lists},
        **{key: {} for key in ("steps", "includes", "variables", "secrets", "supplied")},
        **dict.fromkeys(("hosts", "digest", "needs_batches"), ""),
        **dict.fromkeys(("update_serial", "upgrade_batch_size")),
        **{"has_site_data": False, "logs_in": False, "from_roles_file": False, "control_plane": True},
        **{"strategy": "rolling", "turn": turn},
    }
    return {
        "version": MANIFEST_VERSION,
        "workflow": workflow,
        "digest": "",
        "default_id": workflow,
        "open_parameters": [],
        "order": [
            {"id": place, "kind": "own", "phase": workflow, "pace": pace, "bootstrap_only": False}
            for place, pace in (paces or {}).items()
        ],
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
