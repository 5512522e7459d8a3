"""A filter or test that nothing supplies. It passes a syntax check and fails in mid-upgrade."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..._plan.syntax.catalogue import BUILTIN_FILTERS, BUILTIN_TESTS
from ..lookups import unknown
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    yield from unknown(procedure, context, "filter", BUILTIN_FILTERS, "put it in ANSIBLE_FILTER_PLUGINS")
    yield from unknown(procedure, context, "test", BUILTIN_TESTS, "put it in ANSIBLE_TEST_PLUGINS")


RULE = Rule("unknown-filter", "error", "The filter or test is unknown", find)
