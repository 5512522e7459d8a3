"""A module that nothing supplies. Ansible would fail on reaching its step."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..._plan.syntax.catalogue import BUILTIN_MODULES, MOVED_MODULES
from ..lookups import unknown
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    return unknown(
        procedure, context, "module", BUILTIN_MODULES.union(MOVED_MODULES), "put it in ANSIBLE_LIBRARY"
    )


RULE = Rule("unknown-module", "error", "The module is unknown", find)
