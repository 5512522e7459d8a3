"""Every rule, and the one function that applies them to a plan."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import cache

from .._base.errors import UpstepError
from .._base.secrets import mask
from .._plan.model import Plan
from .finding import Finding, Severity
from .reading import guess, is_placeholder, undecided
from .rule import Context, Installed, Problem, Rule

# Named one by one, since Ansible gives a module only the files that it imports.
from .rules import (
    background_job,
    blank_endpoint,
    check_undone,
    db_sync_every_host,
    dead_result_check,
    delegate_fan_out,
    disable_if_active,
    drops_connection,
    ends_play,
    every_step,
    folder_differs,
    hidden_services,
    image_removed,
    ini_creates_file,
    ini_multi_value,
    invalid_jinja,
    invalid_register,
    invalid_task,
    joined_text,
    legacy_syntax,
    missing_handler,
    missing_parameter,
    misspelt_step_tag,
    mixed_step_styles,
    module_argument,
    never_true,
    no_step,
    not_in_ansible,
    not_installed,
    not_repeatable,
    outside_cluster,
    pin_empty,
    pin_never_removed,
    pin_unknown,
    probe_then_change,
    read_before_set,
    register_other_step,
    repeated_key,
    result_before_step,
    role_spelling,
    stale_facts,
    start_while_masked,
    step_out_of_range,
    step_type,
    stop_without_start,
    text_as_condition,
    undefined_variable,
    unknown_filter,
    unknown_function,
    unknown_module,
    unknown_role,
    unprepared_image,
    unstoppable_unit,
    unused_replacement,
    update_before_stop,
    updates_ansible,
)

RULES = {
    rule.id: rule
    for rule in (
        background_job.RULE,
        blank_endpoint.RULE,
        check_undone.RULE,
        db_sync_every_host.RULE,
        dead_result_check.RULE,
        delegate_fan_out.RULE,
        disable_if_active.RULE,
        drops_connection.RULE,
        ends_play.RULE,
        every_step.RULE,
        folder_differs.RULE,
        hidden_services.RULE,
        image_removed.RULE,
        ini_creates_file.RULE,
        ini_multi_value.RULE,
        invalid_jinja.RULE,
        invalid_register.RULE,
        invalid_task.RULE,
        joined_text.RULE,
        legacy_syntax.RULE,
        missing_handler.RULE,
        missing_parameter.RULE,
        misspelt_step_tag.RULE,
        mixed_step_styles.RULE,
        module_argument.RULE,
        never_true.RULE,
        no_step.RULE,
        not_in_ansible.RULE,
        not_installed.RULE,
        not_repeatable.RULE,
        outside_cluster.RULE,
        pin_empty.RULE,
        pin_never_removed.RULE,
        pin_unknown.RULE,
        probe_then_change.RULE,
        read_before_set.RULE,
        register_other_step.RULE,
        repeated_key.RULE,
        result_before_step.RULE,
        role_spelling.RULE,
        stale_facts.RULE,
        start_while_masked.RULE,
        step_out_of_range.RULE,
        step_type.RULE,
        stop_without_start.RULE,
        text_as_condition.RULE,
        undefined_variable.RULE,
        unknown_filter.RULE,
        unknown_function.RULE,
        unknown_module.RULE,
        unknown_role.RULE,
        unprepared_image.RULE,
        unstoppable_unit.RULE,
        unused_replacement.RULE,
        update_before_stop.RULE,
        updates_ansible.RULE,
    )
}
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


def check(plan: Plan, *, accept: Collection[str] = (), installed: Installed | None = None) -> list[Finding]:
    """The findings, worst first. One that recurs in several roles or workflows is given once."""
    refuse_unknown_rules(accept)
    context = Context(plan, cache(installed) if installed else None)
    findings: dict[object, Finding] = {}
    for procedure in plan.procedures:
        place = (procedure.workflow.name, procedure.role.name)
        open_tasks = undecided(procedure)
        for rule in RULES.values():
            for problem in rule.find(procedure, context):
                if rule is not missing_parameter.RULE and (
                    problem.origin in open_tasks or is_placeholder(problem.message)
                ):
                    continue
                key = (rule.id, problem.mild, problem.subject or (problem.origin, problem.message))
                first = findings.get(key) or _finding(rule, problem, accepted=rule.id in accept)
                findings[key] = replace(first, places=first.places | {place})
    return sorted(findings.values(), key=rank)


def rank(finding: Finding) -> tuple[object, ...]:
    return SEVERITIES.index(finding.severity), finding.rule, finding.origin, finding.message


def refuse_unknown_rules(names: Collection[str]) -> None:
    for name in names:
        if name not in RULES:
            raise UpstepError(
                f"There is no rule '{name}' to accept.",
                fix=guess(name, RULES).strip() or f"Choose among {', '.join(RULES)}.",
            )


def _finding(rule: Rule, problem: Problem, *, accepted: bool) -> Finding:
    severity = SEVERITIES[SEVERITIES.index(rule.severity) + problem.mild]
    return Finding(
        rule.id,
        severity,
        problem.origin,
        _printable(problem.message),
        _printable(problem.fix),
        accepted=accepted,
    )


def _printable(text: str) -> str:
    """Templates' text holds no secret and sends no control codes to a terminal."""
    return "".join(char if char.isprintable() else " " for char in mask(text))
