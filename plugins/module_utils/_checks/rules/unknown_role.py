"""A role that nothing supplies."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..lookups import unknown
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    return unknown(procedure, context, "role", frozenset(), "put it in ANSIBLE_ROLES_PATH")


RULE = Rule("unknown-role", "error", "The role is unknown", find)
