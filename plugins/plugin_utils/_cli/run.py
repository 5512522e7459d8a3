"""Run a workflow on the site's hosts, or resume it."""

from __future__ import annotations

import argparse

from ...module_utils._model import settings
from ...module_utils._model.workflows import FINALIZE, WORKFLOWS
from .playbooks import add_playbook_options, run_playbook

_PLAYBOOKS = [*WORKFLOWS, FINALIZE.name, "validate", "prefetch"]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("playbook", choices=_PLAYBOOKS, metavar="WORKFLOW", help=", ".join(_PLAYBOOKS))
    add_playbook_options(parser, (settings.ID, settings.STOP_AFTER, settings.SKIP, settings.REASON))


def run(args: argparse.Namespace) -> int:
    return run_playbook(args.playbook, args, again=["upstep", "run", args.playbook])
