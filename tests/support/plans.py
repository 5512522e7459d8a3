"""Plans made straight from task lists, with no Heat in between."""

import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import Origin
from ansible_collections.upstep.openstack.plugins.module_utils._model.extraction import (
    Extraction,
    SourceRole,
    SourceTask,
)
from ansible_collections.upstep.openstack.plugins.module_utils._plan.build import PlanOptions, build_plan


def source_role(name="", services=("widget",), tags=(), **lists):
    """Each list is YAML text or data. A task's line is its position in its list."""
    loaded = {key: yaml.safe_load(tasks) if isinstance(tasks, str) else tasks for key, tasks in lists.items()}
    sources = {
        key: tuple(
            SourceTask(services[0], body, Origin(f"{services[0]}.yaml", line))
            for line, body in enumerate(tasks, 1)
        )
        for key, tasks in loaded.items()
    }
    return SourceRole(name, tuple(services), sources, tags=tuple(tags))


def plan_of(*roles, skipped_tags=(), releases=(), **options):
    return build_plan(Extraction(roles, skipped_tags=skipped_tags, releases=releases), PlanOptions(**options))


def procedure_of(tasks, key="upgrade_tasks", **options):
    (procedure,) = plan_of(source_role(**{key: tasks}), **options).procedures
    return procedure


def task_of(body):
    """One task, read and repaired."""
    body = yaml.safe_load(body) if isinstance(body, str) else body
    (task,) = procedure_of([body]).lists[0].tasks
    return task


def debug(name, **keywords):
    return {"name": name, "debug": None, **keywords}


def steps_of(procedure, name):
    return [step.number for step, found in procedure.occurrences() if found.task.name == name]


def names_by_step(procedure):
    return {step.number: [found.task.name for found in step.occurrences()] for step in procedure.steps}


def omissions_of(procedure):
    return {found.lineage.task.label: found.reason for tasks in procedure.lists for found in tasks.omissions}
