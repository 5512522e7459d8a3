"""The options that say what to read, and how results are shown."""

from __future__ import annotations

import argparse
from typing import Any

from ...module_utils._base.secrets import Secrets, mask
from ...module_utils._model import settings
from ...module_utils._sources.source import Source, source_of
from .flags import add_flags, help_of, options_from
from .site_file import add_site_file_option


def add_source_options(parser: argparse.ArgumentParser, *, one_template: bool = False) -> None:
    parser.add_argument(
        settings.SERVICES.name,
        nargs=1 if one_template else "*",
        metavar=settings.SERVICES.metavar,
        help="Looked for in the trees, then in the working directory"
        if one_template
        else help_of(settings.SERVICES),
    )
    group = parser.add_argument_group("what to read")
    add_site_file_option(parser)
    add_flags(group, [each for each in settings.OF_SOURCE if not (one_template and each is settings.ROLES)])
    group.add_argument("--show-secrets", action="store_true", help="Print the values of hidden parameters")
    parser.epilog = "The other options of `openstack overcloud deploy` are accepted, and the plan lists them."


def source_from(args: argparse.Namespace) -> Source:
    return source_of(options_from(args, settings.OF_SOURCE), getattr(args, "ignored_options", ()))


def shown(value: Any, secrets: Secrets, args: argparse.Namespace) -> Any:
    """``value`` with its hidden parts masked, or revealed under --show-secrets."""
    if not secrets.values:
        return value
    return secrets.reveal(value) if args.show_secrets else mask(value)
