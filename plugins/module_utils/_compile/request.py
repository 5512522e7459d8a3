"""The options that the command, the modules and the playbooks share, and the compilation they ask for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._checks.rule import Installed
from .._model import minor_update, settings
from .._plan.build import PlanOptions
from .._sources.source import source_of
from .compiler import Compilation, compile_plan

ARGUMENT_SPEC = {setting.name: setting.spec for setting in settings.OF_REQUEST}
_PARTS = {minor_update.NAME: minor_update.WORKFLOWS}


def compile_request(
    options: Mapping[str, Any],
    *,
    ignored_options: Sequence[str] = (),
    placeholders: bool = False,
    installed: Installed | None = None,
) -> Compilation:
    """``options`` has each setting of OF_REQUEST by its name, as the table has read it."""
    planning = PlanOptions(
        hosts=options["hosts"],
        external_hosts=options["external_hosts"],
        workflows=tuple(
            dict.fromkeys(it for name in options["workflows"] for it in _PARTS.get(name, [name]))
        ),
        dialect=options["dialect"] or None,
        max_step=options["max_step"],
    )
    source, accept = source_of(options, ignored_options), tuple(options["accept"])
    return compile_plan(source, planning, accept=accept, placeholders=placeholders, installed=installed)
