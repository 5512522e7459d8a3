"""Run a workflow on the site's hosts, or resume it."""

from __future__ import annotations

import argparse

from ...module_utils._model import minor_update, settings
from ...module_utils._model.workflows import FINALIZE, WORKFLOWS
from .playbooks import add_playbook_options, run_playbook

_PLAYBOOKS = [minor_update.NAME, *WORKFLOWS, FINALIZE.name, "validate", "prefetch"]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("playbook", choices=_PLAYBOOKS, metavar="WORKFLOW", help=", ".join(_PLAYBOOKS))
    own = (settings.ID, settings.STOP_AFTER, settings.LEAVE_OUT, settings.SKIP, settings.REASON)
    add_playbook_options(parser, own)


def run(args: argparse.Namespace) -> int:
    return run_playbook(args.playbook, args, again=["upstep", "run", args.playbook])
