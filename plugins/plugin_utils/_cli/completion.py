"""Print a script that completes upstep's commands and options in a shell."""

from __future__ import annotations

import argparse
import importlib

import shtab

from . import COMMANDS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(args: argparse.Namespace) -> int:
    parser = argparse.ArgumentParser(prog="upstep")
    commands = parser.add_subparsers()
    for name, summary in COMMANDS.items():
        importlib.import_module(f".{name}", __package__).configure(commands.add_parser(name, help=summary))
    print(shtab.complete(parser, args.shell))
    return 0
