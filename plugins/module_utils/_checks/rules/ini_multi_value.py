"""Setting an option that may stand several times in a file removes its other lines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._plan.model import Procedure, Task
from ..._plan.syntax.arguments import is_true
from ..reading import named, running
from ..rule import Context, Problem, Rule

# OpenStack's options of type MultiOpt. Some names are such only in one section.
_ANYWHERE = frozenset(
    """available_filters device_spec event_dispatchers messaging_urls meter_dispatchers notification_driver
    passthrough_whitelist pci_alias pci_passthrough_whitelist policy_dirs reserved_huge_pages
    scheduler_available_filters service_provider trusted_dashboard virt_mkfs""".split()
)
_IN_SECTION = frozenset({("pci", "alias"), ("oslo_messaging_notifications", "driver")})
_CRUDINI = re.compile(r"(?:crudini|openstack-config)\s+--set\s+(?:\{\{[^{}]*\}\}|\S)+\s+(\w+)\s+(\w+)")


def _replaced(task: Task) -> list[tuple[str, str]]:
    arguments = task.arguments
    if task.action != "ini_file":
        return _CRUDINI.findall(task.script)
    deliberate = "values" in arguments or arguments.get("state") == "absent"
    if deliberate or not is_true(arguments.get("exclusive", True)):
        return []
    return [(str(arguments.get("section")), str(arguments.get("option")))]


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for _, found in running(procedure):
        for section, option in _replaced(found.task):
            if option in _ANYWHERE or (section, option) in _IN_SECTION:
                yield Problem(
                    found.task.origin,
                    f"{named(found.task)} sets [{section}] {option}, which may have several lines. "
                    f"The existing {option} lines are lost.",
                    "Use ini_file with 'exclusive: false', or list them all in 'values'.",
                )


RULE = Rule("ini-multi-value", "warning", "`ini_file` removes an option's other lines", find)
