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
from functools import partial
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils._base.errors import UpstepError
from ..module_utils._model.script import OVERCLOUD, UNDERCLOUD
from ..module_utils._rollout.host import units
from ..module_utils._rollout.host.stages import OWN_TASKS
from ..module_utils._rollout.schedule.conductor import Conductor
from ..module_utils._rollout.state import Run
from ..plugin_utils._ansible import controller, plays


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Mapping[str, Any], **options: Any) -> list[Any]:
        try:
            return [_answer(terms, variables)]
        except UpstepError as error:
            raise AnsibleError(str(error)) from None


def _answer(terms: Sequence[str], variables: Mapping[str, Any]) -> Any:
    match list(terms):
        case ["hosts", play]:
            return _hosts(play)
        case ["serial", _]:  # The earliest rendered playbooks ask.
            return [0]
        case ["listing", path]:  # A run leaves parsing to pre-flight, which can name what is missing.
            return path if controller.only_inspecting() else str(OWN_TASKS / "nothing.yml")
        case ["file", name]:
            return str(Path(controller.current_run().settings.folder, name))
        case ["setup"]:
            run = controller.current_run()
            own = run.workflow.external and variables["inventory_hostname"] in run.settings.hosts
            setup = run.manifest["setup"].get(UNDERCLOUD if own else OVERCLOUD)
            return {"files": [_answer(["file", setup], variables)] if setup else []}
        case ["turn"]:
            return controller.current_run().load("turn")
        case ["checks"]:
            run = controller.current_run()
            host = run.host(variables["inventory_hostname"])
            watched = units.watched(host.journal) if run.workflow.post_list else []
            stopped, lockstep = units.to_restart(host.journal), host.options.strategy == "lockstep"
            return {**host.options.health, "units": watched, "stopped": stopped, "lockstep": lockstep}
    raise UpstepError(f"The lookup schedule does not know {terms}.", fix="Upgrade Upstep, or render again.")


def _hosts(name: str) -> list[str]:
    if name == "start":
        controller.selection().check()
        plays.check_seams()
        # A limit may leave out either, and the play must run all the same.
        return ["localhost", "all"]
    if not controller.only_inspecting():
        if not controller.has_run():
            raise UpstepError(
                "No host matches.", fix="Check the inventory, --limit, --tags and upstep_hosts."
            )
        plays.take_over_next_play(partial(direct, name, controller.current_run()))
    return ["!all"]


def direct(name: str, run: Run, play: plays.Play) -> Sequence[str]:
    settings = run.settings
    play.set_limit(None if name == "summary" else ":".join(settings.limit))
    if name == "summary":
        # The run's failure is counted against this host.
        return play.run_anywhere(
            [host.name for host in sorted(run.hosts(), key=lambda host: host.state != "failed")]
        )
    if run.manifest["config_dir"]:
        play.run_from(settings.config_dir)
    if name in ("overcloud", "preflight") and settings.groups:
        play.add_groups(settings.groups)
    if name == "preflight":
        return list(settings.hosts)
    if name == "overcloud":
        members = {host for hosts in settings.members.values() for host in hosts} - settings.hosts.keys()
        hosts = [host for host in settings.limit if host in members and OVERCLOUD in run.manifest["setup"]]
    elif name == "release":
        play.revive_failed_hosts()
        hosts = [host.name for host in run.hosts() if host.locked and not play.has_lost(host.name)]
    else:
        # The earliest rendered playbooks have several plays here. The first of them does it all.
        hosts = []
        if run.load("ending") is None:
            run.store("ending", Conductor(run, run.load("schedule"), play).conduct())
    if hosts:
        play.play(play.title, hosts, hosts)
    return []
