"""Show what would run, by role and step. No host is touched."""

from __future__ import annotations

import argparse
import json
from functools import partial

from ...module_utils._render.document import plan_document
from ...module_utils._render.text import plan_text
from .options import shown
from .planning import add_plan_options, compile_from


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_options(parser)
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(args: argparse.Namespace) -> int:
    compilation = compile_from(args, placeholders=True)
    plan, findings = compilation.plan, compilation.findings
    show = partial(shown, secrets=compilation.secrets, args=args)
    if args.format == "text":
        print(plan_text(plan, findings, show=show), end="")
    else:
        print(json.dumps(plan_document(plan, findings, show=show), indent=1))
    return 0
