"""The options that say what to read, and how results are shown."""

from __future__ import annotations

import argparse
from typing import Any

from ...module_utils._secrets import Secrets, mask
from ...module_utils._sources.source import Source


def add_source_options(parser: argparse.ArgumentParser, *, one_template: bool = False) -> None:
    parser.add_argument(
        "services",
        nargs=1 if one_template else "*",
        metavar="TEMPLATE",
        help="looked for in the trees, then in the working directory"
        + ("" if one_template else "; with none, the roles of the roles file are read"),
    )
    group = parser.add_argument_group("what to read")

    def repeatable(*flags: str, **settings: Any) -> None:
        group.add_argument(*flags, action="append", default=[], **settings)

    repeatable("--templates", metavar="DIR", help="a template tree; repeat it to lay an overlay on top")
    repeatable(
        "-e",
        "--environment-file",
        dest="environments",
        metavar="ENV",
        help="an environment file; later ones win",
    )
    group.add_argument("-r", "--roles-file", metavar="ROLES", help="default: the tree's roles_data.yaml")
    group.add_argument(
        "-n", "--networks-file", metavar="NETWORKS", help="default: the tree's network_data.yaml"
    )
    group.add_argument(
        "--config-dir",
        metavar="DIR",
        help="a config-download folder: the source, or with templates their resolved values and converge",
    )
    repeatable(
        "-P",
        "--parameter",
        dest="parameters",
        type=_pair,
        metavar="NAME=VALUE",
        help="beats every other value",
    )
    repeatable(
        "--map-path", dest="map_paths", type=_pair, metavar="OLD=NEW", help="read paths under OLD from NEW"
    )
    if not one_template:
        repeatable("--role", dest="roles", metavar="NAME", help="read only this role; repeatable")
    group.add_argument("--show-secrets", action="store_true", help="print the values of hidden parameters")


def source_from(args: argparse.Namespace) -> Source:
    return Source(
        templates=tuple(args.templates),
        services=tuple(args.services),
        environments=tuple(args.environments),
        roles_file=args.roles_file,
        networks_file=args.networks_file,
        parameters=dict(args.parameters),
        map_paths=dict(args.map_paths),
        roles=tuple(getattr(args, "roles", ())),
        config_dir=args.config_dir,
    )


def shown(value: Any, secrets: Secrets, args: argparse.Namespace) -> Any:
    """``value`` with its hidden parts masked, or revealed under --show-secrets."""
    if not secrets.values:
        return value
    return secrets.reveal(value) if args.show_secrets else mask(value)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError("it needs a name, = and a value")
    return name, value
