"""The `schedule` lookup."""

from __future__ import annotations

DOCUMENTATION = """
name: schedule
short_description: Tell Upstep's own plays which hosts and tasks come next
version_added: 0.1.0
author: The Upstep maintainers
description:
  - Internal to the playbooks of this collection, and to those that it renders.
  - In a play's C(hosts), it hands the play to Upstep's schedule, which picks the hosts.
options:
  _terms:
    description: The question, then its arguments.
    type: list
    elements: str
    required: true
"""

EXAMPLES = """
hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'roll') }}"
"""

RETURN = """
_raw:
  description: The answer.
  type: raw
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils._base.errors import UpstepError
from ..module_utils._model.script import OVERCLOUD, UNDERCLOUD
from ..module_utils._model.stages import LOCKSTEP
from ..module_utils._rollout.host import units
from ..module_utils._rollout.host.jobs import jobs_to_await
from ..module_utils._rollout.host.stages import OWN_TASKS
from ..module_utils._rollout.state import Run
from ..plugin_utils._ansible import controller, handover


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Mapping[str, Any], **options: Any) -> list[Any]:
        try:
            return [_answer(terms, variables)]
        except UpstepError as error:
            raise AnsibleError(str(error)) from None


def _answer(terms: Sequence[str], variables: Mapping[str, Any]) -> Any:
    match list(terms):
        case ["hosts", play]:
            return handover.hosts_of(play)
        case ["listing", path]:  # A run leaves parsing to pre-flight, which can name what is missing.
            return path if controller.only_inspecting() else str(OWN_TASKS / "nothing.yml")
        case ["summary"]:
            return handover.summary()
        case ["file", name]:
            return str(Path(controller.current_run().settings.folder, name))
        case ["turn"]:  # Core 2.16 also asks with no host, for the file's folder.
            return handover.task_file_for(variables.get("inventory_hostname", ""))
        case ["setup" | "checks" | "jobs" as question]:
            return _of_host(question, controller.current_run(), "".join(variables["inventory_hostname"]))
    raise UpstepError("Another release of Upstep rendered this playbook.", fix="Render again.")


def _of_host(question: str, run: Run, name: str) -> Any:
    if question == "setup":
        own = run.workflow.external and name in run.settings.hosts
        setup = run.manifest["setup"].get(UNDERCLOUD if own else OVERCLOUD)
        files = [str(Path(run.settings.folder, setup))] if setup else []
        return {"files": files, "gathers": run.settings.given is None}
    host = run.host(name)
    if question == "jobs":
        return {"jobs": jobs_to_await(run, host)}
    stopped, lockstep = units.to_restart(host.journal), host.options.strategy == LOCKSTEP
    return {
        **host.options.health,
        "own": host.options.has_own_checks,
        "stopped": stopped,
        "lockstep": lockstep,
    }
