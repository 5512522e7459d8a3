"""Run one of the collection's playbooks, with the site file and the settings that a fleet needs."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.secrets import map_strings
from ...module_utils._base.yaml_text import has_jinja
from ...module_utils._model import settings
from ...module_utils._model.settings_types import Setting
from .._ansible.command import FRONT
from .._ansible.configuration import for_a_run
from .flags import add_flags, options_from, variables_from
from .site_file import add_site_file_option


def add_playbook_options(parser: argparse.ArgumentParser, own: Sequence[Setting[Any]] = ()) -> None:
    add_site_file_option(parser)
    add_flags(parser, [settings.INVENTORY, *own])
    parser.add_argument("-l", "--limit", metavar="PATTERN", help="as for ansible-playbook")
    parser.set_defaults(for_ansible=[], own=own)
    parser.epilog = "What follows -- goes to ansible-playbook."


def run_playbook(name: str, args: argparse.Namespace, *, again: Sequence[str] = ()) -> int:
    """``again`` starts the command that resumes it."""
    site, inventories = args.site_values, options_from(args, [settings.INVENTORY])["inventory"]
    if not inventories:
        raise UpstepError("No inventory is named.", fix="Set upstep_inventory in the site file, or give -i.")
    if args.limit is not None and not args.limit.strip():
        raise UpstepError("--limit is blank.", fix="Give a value, or leave it out.")
    given = variables_from(args, args.own)
    words = [f"upstep.openstack.{name}", *(f"--inventory={path}" for path in inventories)]
    words += [f"--limit={args.limit}"] if args.limit else []
    words += [f"--extra-vars=@{site.path}"] if site.path else []
    words += [f"--extra-vars={json.dumps(map_strings(given, _as_text))}"] if given else []
    command = [str(Path(sys.executable).with_name("ansible-playbook")), *words, *args.for_ansible]
    environment = {
        **for_a_run(),
        "PYTHONUNBUFFERED": "1",
        "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true",
        FRONT: json.dumps({"words": [*again, *_repeated(args)], "replaces": len(words) + 1}),
    }
    if again and sys.stdout.isatty() and "ANSIBLE_STDOUT_CALLBACK" not in os.environ:
        from ...module_utils._rollout.report import beside
        from .live import run_watched

        report = beside(site.read(settings.REPORT), name if name in ("finalize", "prefetch") else "")
        return run_watched(command, environment, report)
    sys.stdout.flush()
    return os.execve(command[0], command, environment)


def _as_text(text: str) -> Any:
    return {"__ansible_unsafe": text} if has_jinja(text) else text


def _repeated(args: argparse.Namespace) -> list[str]:
    typed = [
        (it.flags[-1], value) for it in (settings.INVENTORY, *args.own) for value in getattr(args, it.name)
    ]
    typed += [("--site-file", args.site_file), ("--limit", args.limit)]
    return [f"{flag}={value}" for flag, value in typed if value]
