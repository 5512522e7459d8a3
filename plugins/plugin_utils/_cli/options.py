"""The options that say what to read, and how results are shown."""

from __future__ import annotations

import argparse
import os
from typing import Any

from ...module_utils._base.secrets import Secrets, mask
from ...module_utils._sources.source import Source
from ...module_utils._sources.tree.trees import INSTALLED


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

    repeatable(
        "--templates",
        nargs="?",
        metavar="DIR",
        help="a template tree, by default the installed one; repeat it to lay an overlay on top",
    )
    repeatable(
        "-e",
        "--environment-file",
        dest="environments",
        metavar="ENV",
        help="an environment file, or a folder of them; later ones win",
    )
    repeatable(
        "--environment-directory",
        dest="environment_directories",
        metavar="DIR",
        help="its *.yaml files are read before the first -e",
    )
    group.add_argument(
        "-p", "--plan-environment-file", metavar="FILE", help="default: the tree's plan-environment.yaml"
    )
    group.add_argument("--answers-file", metavar="FILE", help="names a tree and environments")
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
    parser.epilog = "The other options of `openstack overcloud deploy` are accepted, and the plan lists them."


def source_from(args: argparse.Namespace) -> Source:
    named = tuple(tree for tree in args.templates if tree is not None)
    return Source(
        templates=(INSTALLED,) if args.templates and not named else named,
        services=tuple(args.services),
        environments=tuple(args.environments),
        roles_file=args.roles_file,
        networks_file=args.networks_file,
        parameters=dict(args.parameters),
        map_paths=dict(args.map_paths),
        roles=tuple(getattr(args, "roles", ())),
        config_dir=args.config_dir and os.path.expanduser(args.config_dir),  # noqa: PTH111  It never raises.
        plan_environment_file=args.plan_environment_file,
        environment_directories=tuple(args.environment_directories),
        answers_file=args.answers_file,
        ignored_options=getattr(args, "ignored_options", ()),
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
