"""Undo a minor update on the hosts that it has reached, or resume that undo."""

from __future__ import annotations

import argparse

from ...module_utils._model import settings
from .playbooks import add_playbook_options, run_playbook


def configure(parser: argparse.ArgumentParser) -> None:
    own = (settings.ID, *settings.OF_UNDO, settings.STOP_AFTER, settings.LEAVE_OUT)
    add_playbook_options(parser, (*own, settings.SKIP, settings.REASON))
    parser.add_argument(
        "--dry-run", action="store_true", help="only show what would go back, and download it"
    )


def run(args: argparse.Namespace) -> int:
    if args.dry_run:
        args.for_ansible = [*args.for_ansible, f"--extra-vars={settings.PREFETCH.variable}=only"]
    return run_playbook("undo", args, again=[] if args.dry_run else ["upstep", "undo"])
