"""The options that plan, lint and render share."""

from __future__ import annotations

import argparse

from ...module_utils._compile.compiler import Compilation
from ...module_utils._compile.request import compile_request
from ...module_utils._model.settings import OF_REQUEST, OF_SOURCE
from .._ansible.installed import is_installed
from .flags import add_flags, options_from
from .options import add_source_options


def add_plan_options(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    add_flags(parser.add_argument_group("plan"), [each for each in OF_REQUEST if each not in OF_SOURCE])


def compile_from(args: argparse.Namespace, *, placeholders: bool) -> Compilation:
    return compile_request(
        options_from(args, OF_REQUEST),
        ignored_options=getattr(args, "ignored_options", ()),
        placeholders=placeholders,
        installed=is_installed,
    )
