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
from . import COMMANDS
from .deploy_command import parse_deploy_command
from .site_file import open_site_file

_LISTED = "".join(f"  {name:<12}{summary}\n" for name, summary in COMMANDS.items())
_OVERVIEW = f"commands:\n{_LISTED}\nupstep COMMAND --help lists a command's options."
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
        args = _parsed(parser, words[1:])
        if "site_values" in args and command != "init":
            args.site_values = open_site_file(args.site_file)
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


def _parsed(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    if parser.get_default("templates") is not None:
        return parse_deploy_command(parser, words)
    if parser.get_default("for_ansible") is None or "--" not in words:
        return parser.parse_intermixed_args(words)
    end = words.index("--")
    return parser.parse_intermixed_args(words[:end], argparse.Namespace(for_ansible=words[end + 1 :]))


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
