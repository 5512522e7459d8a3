"""The `schedule` lookup."""

from __future__ import annotations

DOCUMENTATION = """
name: schedule
short_description: Tell Upstep's own plays which hosts, batches and stages come next
version_added: 0.1.0
author: The Upstep maintainers
description:
  - Internal to the playbooks of this collection, and to those that it renders.
  - It lets a fixed set of plays run any batches, since Ansible reads a play's C(hosts) and C(serial) only
    as the play starts.
options:
  _terms:
    description: The question, then its arguments.
    type: list
    elements: str
    required: true
"""

EXAMPLES = """
hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'rolling') }}"
"""

RETURN = """
_raw:
  description: The answer.
  type: raw
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible import context
from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils._errors import UpstepError
from ..module_utils._script import OVERCLOUD, UNDERCLOUD
from ..plugin_utils._ansible import plays
from ..plugin_utils._run import exclusion, schedule, units
from ..plugin_utils._run.state import Run
from ..plugin_utils._run.tags import Selection

_NOBODY = ["!all"]
# A limit may leave out either, and the play must run all the same.
_ANYBODY = ["localhost", "all"]
_NO_TASKS = str(Path(__file__).parents[2] / "roles/_roll/tasks/nothing.yml")


def _only_inspecting() -> bool:
    return any(context.CLIARGS.get(option) for option in ("syntax", "listtasks", "listtags", "listhosts"))


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Mapping[str, Any], **options: Any) -> list[Any]:
        question, *arguments = terms
        try:
            return [getattr(self, f"answer_{question}")(variables, *arguments)]
        except UpstepError as error:
            raise AnsibleError(str(error)) from None

    def answer_hosts(self, variables: Mapping[str, Any], wave: str) -> list[str]:
        if wave == "start":
            Selection.current().check()
            return _ANYBODY
        if _only_inspecting() or "tags" not in context.CLIARGS:
            return _NOBODY
        if not Run.has_begun():
            raise UpstepError("No host matches.", fix="Check the inventory and --limit.")
        run = Run.current()
        self._set_the_scene(run, variables, last=wave == "summary")
        if wave == "overcloud":
            others = [name for name in run.settings.limit if name not in run.settings.hosts]
            members = {name for names in run.settings.members.values() for name in names}
            return [
                name for name in others if name in members and OVERCLOUD in run.manifest["setup"]
            ] or _NOBODY
        if wave == "preflight":
            return list(run.settings.hosts)
        if wave == "release":
            return [host.name for host in run.hosts() if host.locked] or _NOBODY
        if wave == "summary":
            # The run's failure is counted against the first of these.
            return [host.name for host in run.hosts() if host.state == "failed"] + _ANYBODY
        return [name for batch in schedule.wave_batches(run, wave) for name in batch] or _NOBODY

    def _set_the_scene(self, run: Run, variables: Mapping[str, Any], *, last: bool) -> None:
        plays.set_limit(None if last else ":".join(run.settings.limit))
        if (
            any(exclusion.GROUP in role["mentioned"] for role in run.manifest["roles"])
            or run.settings.config_dir
        ):
            plays.add_empty_groups([exclusion.GROUP], variables)
        if run.settings.config_dir and not last:
            plays.run_from(run.settings.config_dir, self._loader)

    def answer_setup(self, variables: Mapping[str, Any], audience: str = "") -> str:
        """The file that loads the config-download folder's variables; empty if there is none."""
        run = Run.current()
        name = run.manifest["setup"].get(audience or (UNDERCLOUD if run.workflow.external else OVERCLOUD))
        return self.answer_file(variables, name) if name else ""

    def answer_file(self, variables: Mapping[str, Any], name: str) -> str:
        return str(Path(Run.current().settings.folder, name))

    def answer_serial(self, variables: Mapping[str, Any], wave: str) -> list[int]:
        cut = schedule.wave_batches(Run.current(), wave) if Run.has_begun() else []
        return [len(batch) for batch in cut] or [1]

    def answer_unrescued(self, variables: Mapping[str, Any]) -> dict[str, list[str]]:
        hosts = Run.current().hosts()
        return {"hosts": [host.name for host in hosts if host.locked and host.state == "failed"]}

    def answer_due(self, variables: Mapping[str, Any], wave: str, stage: str) -> dict[str, Any]:
        return schedule.due(Run.current(), variables, wave, stage)

    def answer_health(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        run = Run.current()
        host = run.host(variables["inventory_hostname"])
        return {
            **host.health,
            "units": units.watched(host.journal) if host.journal and run.workflow.post_list else [],
        }

    def answer_listing(self, variables: Mapping[str, Any], path: str) -> str:
        """A real run leaves parsing to pre-flight, which can name what provides a missing module."""
        return path if _only_inspecting() else _NO_TASKS
