"""The options that plan, lint and render share."""

from __future__ import annotations

import argparse

from ...module_utils._compile.compiler import Compilation, compile_plan
from ...module_utils._model.workflows import WORKFLOWS
from ...module_utils._plan.build import PlanOptions
from .._ansible.installed import is_installed
from .options import add_source_options, source_from

_DEFAULTS = PlanOptions()


def add_plan_options(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    add = parser.add_argument_group("plan").add_argument
    add("--hosts", metavar="PATTERN", default=_DEFAULTS.hosts, help="the hosts of templates given by name")
    add(
        "--external-hosts",
        metavar="PATTERN",
        default=_DEFAULTS.external_hosts,
        help="where external lists run",
    )
    add("--workflow", action="append", choices=list(WORKFLOWS), help="only this workflow (repeatable)")
    add("--dialect", choices=["tags", "conditions"], help="a task with no step runs never, or at every step")
    add("--max-step", type=int, metavar="N", help="leave out the steps above N")
    add(
        "--accept",
        action="append",
        default=[],
        metavar="RULE",
        help="let a rule's findings pass (repeatable)",
    )


def compile_from(args: argparse.Namespace, *, placeholders: bool) -> Compilation:
    options = PlanOptions(
        hosts=args.hosts,
        external_hosts=args.external_hosts,
        workflows=tuple(args.workflow or WORKFLOWS),
        dialect=args.dialect,
        max_step=args.max_step,
    )
    return compile_plan(
        source_from(args),
        options,
        accept=tuple(args.accept),
        placeholders=placeholders,
        installed=is_installed,
    )
