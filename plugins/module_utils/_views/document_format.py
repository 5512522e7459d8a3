"""The JSON plan. docs/plan.schema.json describes each field, and every view of a plan is made from this."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

from .._model.minor_update import Outline
from .._model.preview import Rollout

PLAN_FORMAT = "upstep-plan"
PLAN_VERSION = 1
Kind = Literal["stop", "start", "change", "run", "read"]


class Place(TypedDict):
    file: str
    line: int


class EffectEntry(TypedDict):
    verb: str
    kind: str
    target: str


class ParameterEntry(TypedDict):
    name: str
    value: Any
    source: str
    file: str | None
    line: int | None


class RepairEntry(TypedDict):
    kind: str
    before: str
    after: str


class BlockEntry(Place):
    name: str
    section: str
    when: list[str | bool]
    keywords: dict[str, Any]
    parameters: list[ParameterEntry]
    repairs: list[RepairEntry]


class TaskEntry(Place):
    name: str
    service: str
    kind: Kind
    module: str
    free_form: str | None
    arguments: dict[str, Any]
    keywords: dict[str, Any]
    when: list[str | bool]
    tags: list[str]
    blocks: list[BlockEntry]
    effects: list[EffectEntry]
    parameters: list[ParameterEntry]
    repairs: list[RepairEntry]


class StageFields(TypedDict, total=False):
    phase: str
    """Only a stage from a config-download folder has one."""


class StepEntry(StageFields):
    id: str
    key: str
    number: int | None
    release: str
    after_converge: bool
    bootstrap_only: bool
    tasks: list[TaskEntry]


class OmissionEntry(Place):
    name: str
    service: str
    key: str
    reason: str
    detail: str


class NeedEntry(TypedDict):
    kind: str
    name: str
    provider: str
    users: list[Place]


class OutageEntry(TypedDict):
    kind: str
    target: str
    service: str
    stopped_in: str
    started_in: str | None
    stays_down: bool


class SiteFields(TypedDict, total=False):
    drivers: list[str]
    site_digest: str
    """Of the images and the folder's data, which no task shows."""


class RoleEntry(SiteFields):
    name: str
    hosts: str
    digest: str
    strategy: str
    services: list[str]
    variables: dict[str, Any]
    rollout: Rollout | None
    stages: list[str]
    steps: list[StepEntry]
    outages: list[OutageEntry]
    notes: list[str]
    not_run: list[OmissionEntry]
    needs: list[NeedEntry]


class SourceFields(TypedDict, total=False):
    """The earliest plans lack these."""

    environments: list[str]
    ignored_options: list[str]
    config_dir: str
    excluded_hosts: list[str]


class WorkflowEntry(SourceFields):
    name: str
    title: str
    digest: str
    roles: list[RoleEntry]


class FindingEntry(Place):
    rule: str
    severity: Literal["error", "warning", "note"]
    message: str
    fix: str
    accepted: bool
    differs_from_tripleo: bool
    places: list[dict[str, str]]


class _WithFolder(TypedDict, total=False):
    minor_update: Outline


class Document(_WithFolder):
    format: str
    version: int
    shows_secrets: bool
    digests: dict[str, str]
    workflows: list[WorkflowEntry]
    needs: list[NeedEntry]
    findings: list[FindingEntry]
