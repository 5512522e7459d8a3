"""A pin that is no release and no version. nova does not start with it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._base.secrets import MARKER
from ..._base.yaml_text import has_jinja
from ..._model.nova_releases import RELEASES
from ..._plan.model import Procedure
from ..reading import guess, is_placeholder, named, quoted
from ..rule import Context, Problem, Rule

_NAMES = frozenset(["grizzly", "havana", "icehouse", "juno", "kilo", "liberty"]).union(
    release.name for release in RELEASES
)
_VERSION = re.compile(r"\d{1,2}\.\d+")


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for pin in procedure.pins:
        value = (pin.value or "").strip()
        if not value or has_jinja(value) or "$" in value or MARKER.search(value) or is_placeholder(value):
            continue
        # Only the compute API can work its version out.
        known = _NAMES | {"auto"} if pin.option == "compute" else _NAMES
        if value not in known and not _VERSION.fullmatch(value):
            task = pin.occurrence.task
            yield Problem(
                task.origin,
                f"{named(task)} sets [upgrade_levels] {pin.option} to {quoted(value)}, "
                "which is no release of nova that Upstep knows.",
                f"{guess(value.lower(), known)}"
                "Use a release's name in lower case, an RPC version, or auto for compute.",
            )


RULE = Rule("pin-unknown", "warning", "Nova's pin is no release or version", find)
