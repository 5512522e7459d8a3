"""TripleO's task lists, their ranges of steps, and the workflows that they make up."""

from __future__ import annotations

from dataclasses import dataclass, replace

CONVERGE, SETUP = "converge", "pre-flight"
VALIDATION_TAG = "validation"
LAST_STEP = {
    "pre_upgrade_rolling_tasks": 0,
    "upgrade_batch_tasks": 2,
    "upgrade_tasks": 5,
    "post_upgrade_tasks": 3,
    "update_tasks": 5,
    "post_update_tasks": 3,
    "fast_forward_upgrade_tasks": 9,
    "external_upgrade_tasks": 2,
    "external_update_tasks": 1,
}
FAST_FORWARD = "fast_forward_upgrade_tasks"
FAST_FORWARD_POST = "fast_forward_post_upgrade_tasks"
FIRST_BOOTSTRAP_STEP = 4
DEFAULT_RELEASES = ("ocata", "pike", "queens")
# Every host is through a step of these, a batch at a time, before the next step starts.
BATCHED_LISTS = ("pre_upgrade_rolling_tasks", "upgrade_batch_tasks")
SKIP_TAG_LISTS = ("upgrade_batch_tasks", "upgrade_tasks")


@dataclass(frozen=True)
class Workflow:
    name: str
    title: str
    lists: tuple[str, ...]
    post_list: str = ""
    """Runs after converge and restart; a workflow without one has neither."""
    external: bool = False
    undoes: str = ""
    """The workflow whose journal and first snapshot it takes over."""

    @property
    def recorded_as(self) -> str:
        return self.undoes or self.name

    @property
    def keys(self) -> tuple[str, ...]:
        return (*self.lists, self.post_list) if self.post_list else self.lists

    @property
    def phases(self) -> tuple[str, ...]:
        after = (CONVERGE, phase_of(self.post_list)) if self.post_list else ()
        return (*map(phase_of, self.lists), *after)

    @property
    def is_guarded(self) -> bool:
        """A host serves again at its end, so it has drivers and the health gate."""
        return bool(self.post_list) or self == REBOOT

    @property
    def is_minor(self) -> bool:
        """A minor update or its undo, whose batch is TripleO's ``update_serial``."""
        return self.recorded_as == UPDATE.name

    @property
    def always_rolls(self) -> bool:
        return self.is_minor or self in (FINALIZE, REBOOT)


def phase_of(key: str) -> str:
    return key.removesuffix("_tasks")


WORKFLOWS = {
    workflow.name: workflow
    for workflow in (
        Workflow("upgrade", "Major upgrade", (*BATCHED_LISTS, "upgrade_tasks"), "post_upgrade_tasks"),
        Workflow("update", "Minor update", ("update_tasks",), "post_update_tasks"),
        Workflow("fast_forward", "Fast-forward upgrade", (FAST_FORWARD, FAST_FORWARD_POST)),
        Workflow("external_upgrade", "External upgrade", ("external_upgrade_tasks",), external=True),
        Workflow("external_update", "External update", ("external_update_tasks",), external=True),
    )
}
FINALIZE = Workflow("finalize", "Finalize", ("finalize",))
"""It has no task lists and no plan, but is scheduled and journalled like the others."""
REBOOT = Workflow("reboot", "Reboot", ("reboot",))
"""Its plan has the site's roles, and no step."""
UPDATE = WORKFLOWS["update"]
UNDO = replace(UPDATE, name="undo", title="Undo of the update", undoes=UPDATE.name)
"""Its plan is the previous folder's update, without the update tasks."""
RUNS = {workflow.name: workflow for workflow in (*WORKFLOWS.values(), FINALIZE, REBOOT, UNDO)}
