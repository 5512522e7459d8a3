"""A task takes away the connection that it runs over, so Ansible never learns how it ended."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._plan.analysis.effects import is_delegated, reboots, unit_orders
from ..._plan.model import Occurrence, Procedure
from ..._plan.syntax.arguments import is_true
from ..._plan.syntax.catalogue import SERVICE_MODULES
from ..reading import in_background, keyword, named, running
from ..rule import Context, Problem, Rule

_NETWORK = ("network", "networking")
"""NetworkManager is not among them: it leaves the interfaces up."""
_CUTS = re.compile(
    r"""(?:^|[;&|("']|\b(?:sudo|nohup|then|do|else)\s)\s*(?:\S*/)?(?:
        ifdown\s | ifconfig\s+\S+\s+down\b | ip\s+l(?:ink)?\s+set\s[^;&|\n]*\sdown\b
        | ip\s+a(?:ddr(?:ess)?)?\s+flush\b | nmcli\s+(?:\w+\s+(?:down|disconnect)|n\w*\s+off)\b
        | (?:systemctl\s+(?:-\S+\s+)*restart\s+network(?:ing|\.service)?|service\s+network(?:ing)?\s+restart)
          (?![\w-])
    )""",
    re.VERBOSE | re.MULTILINE,
)
_WAITS = ("wait_for_connection", "wait_for")


def _cuts_the_link(found: Occurrence) -> bool:
    task = found.task
    restarts = task.action in SERVICE_MODULES and task.arguments.get("state") == "restarted"
    return bool(_CUTS.search(task.script)) or any(
        unit in _NETWORK and (verb == "stop" or (restarts and verb == "start"))
        for verb, unit in unit_orders(found)
    )


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    timeline = [found for _, found in running(procedure)]
    for index, found in enumerate(timeline):
        task = found.task
        if task.action == "reboot" or is_delegated(found):
            continue
        if reboots(task):
            deed, fix = "reboots the host with a bare command", "Use the reboot module."
        elif _cuts_the_link(found):
            deed = "may cut the link that Ansible is using"
            fix = "Give it 'async' and 'poll: 0', and follow it with wait_for_connection."
        else:
            continue
        survives = in_background(task) or is_true(keyword(found, "ignore_unreachable"))
        if not (survives and any(later.task.action in _WAITS for later in timeline[index + 1 : index + 4])):
            yield Problem(task.origin, f"{named(task)} {deed}, so the host may be lost in mid-step.", fix)


RULE = Rule("drops-connection", "warning", "A task cuts its own connection", find)
