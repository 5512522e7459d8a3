"""Ask the run that holds the hosts to start no further host."""

from __future__ import annotations

import argparse

from .playbooks import add_playbook_options, run_playbook


def configure(parser: argparse.ArgumentParser) -> None:
    add_playbook_options(parser)


def run(args: argparse.Namespace) -> int:
    return run_playbook("stop", args)
