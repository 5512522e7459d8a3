"""List the tasks added, removed, changed or moved between two plans. The status is 1 if any were."""

from __future__ import annotations

import argparse
import json

from ...module_utils._base.errors import Origin, UpstepError
from ...module_utils._views.comparison import compare
from ...module_utils._views.comparison_text import comparison_text
from ...module_utils._views.document_format import PLAN_VERSION, Document
from .stored import read_stored

DIFF_VERSION = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD.json", help="from upstep plan --format json")
    parser.add_argument("new", metavar="NEW.json")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--show-secrets", action="store_true", help="read plans that show hidden values")


def run(args: argparse.Namespace) -> int:
    changes = compare(*(_read(path, show_secrets=args.show_secrets) for path in (args.old, args.new)))
    if args.format == "json":
        print(json.dumps({"version": DIFF_VERSION, "changes": changes}, indent=1))
    else:
        print(comparison_text(changes), end="")
    return 1 if changes else 0


def _read(path: str, *, show_secrets: bool) -> Document:
    fix = "write it with 'upstep plan --format json'"
    plan: Document = read_stored(
        path, what="plan", mark="workflows", version=PLAN_VERSION, shape=Document, fix=fix
    )
    if plan["shows_secrets"] and not show_secrets:
        raise UpstepError(
            "the plan shows hidden values, which the differences would print",
            origin=Origin(path),
            fix="write it without --show-secrets, or give that option here too",
        )
    return plan
