"""The upstep command: picks a subcommand, and turns our errors into a message and a status."""

from __future__ import annotations

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.secrets import mask
from .deploy_command import parse_deploy_command

COMMANDS = ("extract", "inspect", "plan", "lint", "render", "diff", "report")
"""Modules beside this one, each with configure(parser) and run(args). Only the chosen one is imported."""

_OVERVIEW = """commands:
  extract  print the resolved task lists as JSON
  inspect  show a template's parameters, servers and deployments
  plan     show what would run, step by step
  lint     check the tasks for faults
  render   write the playbooks
  diff     compare two plans
  report   make the page of a run's report

upstep COMMAND --help lists a command's options."""
_REFUSED, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # Nearly all that we allocate lives to the end; looking for garbage is wasted.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    command = _command(words[:1])
    module = importlib.import_module(f".{command}", __package__)
    parser = argparse.ArgumentParser(prog=f"upstep {command}", description=module.__doc__)
    module.configure(parser)
    try:
        reads_a_site = parser.get_default("templates") is not None
        args = (
            parse_deploy_command(parser, words[1:])
            if reads_a_site
            else parser.parse_intermixed_args(words[1:])
        )
        status: int = module.run(args)
        sys.stdout.flush()
    except UpstepError as error:
        print(f"upstep: {mask(str(error))}", file=sys.stderr)
        return _REFUSED
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


def _command(first_word: list[str]) -> str:
    parser = argparse.ArgumentParser(
        prog="upstep",
        description="Rolling OpenStack upgrades from TripleO's Heat templates, with Ansible alone.",
        epilog=_OVERVIEW,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version", action="version", version=_version() if first_word == ["--version"] else ""
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below")
    return str(parser.parse_args(first_word).command)


def _version() -> str:
    from importlib.metadata import version  # Slow to import.

    return f"upstep {version('upstep')}"
