"""Write a playbook for each workflow, with the task files that it uses."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ...module_utils._compile.rendering import render
from .planning import add_plan_options, compile_from


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_options(parser)
    parser.add_argument("--dest", required=True, type=Path, metavar="DIR", help="the folder to write to")
    parser.add_argument(
        "--vault", action="store_true", help="leave hidden values out, for upstep_secret_NAME to supply"
    )


def run(args: argparse.Namespace) -> int:
    compilation = compile_from(args, placeholders=False)
    rendering = render(compilation, args.dest, vault=args.vault)
    for finding in rendering.errors:
        print(finding, file=sys.stderr)
    if warnings := sum(
        finding.severity == "warning" and not finding.accepted for finding in compilation.findings
    ):
        print(f"{warnings} warning(s): 'upstep lint' with the same options shows them.", file=sys.stderr)
    if rendering.errors:
        refused = ", ".join(rendering.refused)
        print(
            f"Not rendered: {refused}. Correct the errors, or pass one with --accept RULE.", file=sys.stderr
        )
    for playbook in rendering.playbooks.values():
        print(playbook)
    return 1 if rendering.errors else 0
