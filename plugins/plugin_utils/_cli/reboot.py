"""Reboot the hosts that need it, behind the same guards as an update."""

from __future__ import annotations

import argparse

from ...module_utils._model import settings
from .playbooks import add_playbook_options, run_playbook


def configure(parser: argparse.ArgumentParser) -> None:
    add_playbook_options(parser, (settings.STOP_AFTER, settings.LEAVE_OUT))


def run(args: argparse.Namespace) -> int:
    return run_playbook("reboot", args, again=["upstep", "reboot"])
