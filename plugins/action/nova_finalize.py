"""The decisions of the finalize playbook, on the controller."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..module_utils._errors import UpstepError
from ..module_utils._nova import finalize, restarts
from ..module_utils._nova.host import KINDS
from ..plugin_utils._nova_options import check_options
from ..plugin_utils._run.action import OperationAction
from ..plugin_utils._run.failure import describe_failure
from ..plugin_utils._run.options import read_health, read_pace
from ..plugin_utils._run.variables import plain

# Every host with nova runs one of these, as a rule, and only they are worth taking out of service.
_HOOKED = ("api", "compute")
_COMPUTE_GROUPS = ("Compute", "nova_compute")


class ActionModule(OperationAction):
    _requires_connection = False

    @property
    def _excluded(self) -> list[str]:
        return list(self.variables.get("__upstep_excluded", {"hosts": []})["hosts"])

    def operation_options(self) -> dict[str, Any]:
        check_options(self.variables)
        forwarded = self.variables.text("upstep_workflow") == "fast_forward"
        return {
            "real": self.variables.flag("upstep_nova"),
            "workflow": "fast_forward" if forwarded else "upgrade",
        }

    def operation_survey(self, leftovers: list[str], record: str) -> dict[str, Any]:
        variables = self.variables
        journal, host = variables.get("upstep_journal"), variables.get("nova_host_facts")
        stored, *pins = leftovers or [""]
        role = journal["role"]
        pending = restarts.pending_units(
            stored, host, upgrade_id=journal["id"], pinned=bool(pins), path=record
        )
        before, after, on_failure = (
            variables.task_file(f"upstep_{hook}_tasks", role=role)
            for hook in ("before_host", "after_host", "on_failure")
        )
        pace = read_pace(variables, role, workflow="finalize", strategy="rolling")
        return {
            **{key: host[key] for key in ("kinds", "names", "code")},
            "journal": {key: journal[key] for key in ("state", "id", "role", "lock")},
            "real": variables.flag("upstep_nova"),
            "pins": list(dict.fromkeys(pins)),
            "pending": pending,
            "resumed": bool(stored),
            "record": {"version": restarts.RECORD_VERSION, "id": journal["id"]},
            "batch": pace.batch,
            "canary": pace.canary,
            "on_failure": on_failure,
            "health": read_health(variables, role),
            "waves": {
                kind: {
                    "units": [unit for unit in pending if pending[unit] == kind],
                    "pending_after": {
                        unit: its for unit, its in pending.items() if its in KINDS[index + 1 :]
                    },
                    "before": before if kind in _HOOKED else "",
                    "after": after if kind in _HOOKED else "",
                }
                for index, kind in enumerate(KINDS)
            },
        }

    def operation_decide(self) -> dict[str, Any]:
        variables = self.variables
        hostvars = variables.values["hostvars"]
        read = [name for name in variables.values["ansible_play_batch"] if name not in self._excluded]
        hosts = {name: plain(hostvars[name]["__nova_finalize_host"]) for name in read}
        real = [name for name, host in hosts.items() if host["real"]]
        fleet = plain(hostvars[real[0]]["nova_host_fleet"]) if real else {}
        verdict = finalize.check_unseen(
            self._unseen(hosts), accept_down=variables.items("upstep_nova_accept_down")
        )
        verdict += finalize.check_journals(
            hosts, accept_untouched=variables.flag("upstep_nova_accept_untouched")
        )
        if real:
            verdict += finalize.check_records(hosts, fleet)
        if verdict.refusals:
            raise UpstepError("\n".join(["finalize refuses. No host was changed.", *verdict.refusals]))
        upgrade_id = next(iter(finalize.upgrade_ids(hosts)), "upgrade")
        unpinned = sum(bool(host["pins"]) for host in hosts.values())
        restarted = sum(len(host["pending"]) for host in hosts.values())
        done = "would be" if variables.values["ansible_check_mode"] else "is"
        plan = {
            "id": upgrade_id,
            "waves": restarts.waves(hosts),
            "control": fleet.get("control", ""),
            # A unit that died in an earlier finalize may be the API itself.
            "check_api": bool(real) and not any(host["resumed"] for host in hosts.values()),
            "summary": f"'{upgrade_id}' {done} finalized. "
            f"Hosts unpinned: {unpinned}. Units restarted: {restarted}.",
        }
        return {"plan": plan, "warnings": verdict.warnings}

    def operation_failed(self, step: str) -> dict[str, Any]:
        return {"failure": {"step": step, **describe_failure(self.variables.values), "left_stopped": []}}

    def _unseen(self, hosts: Mapping[str, Any]) -> list[str]:
        """The hosts that --limit, upstep_hosts or a failure has kept from this run."""
        groups = self.variables.values["groups"]
        pattern = ",".join(self.variables.items("upstep_hosts"))
        if pattern:
            meant = self.variables.render("{{ query('ansible.builtin.inventory_hostnames', p) }}", p=pattern)
        else:
            meant = set(groups["all"]) - {*groups.get("undercloud", ()), *groups.get("Undercloud", ())}
        roles = {*_COMPUTE_GROUPS, *(host["journal"]["role"] for host in hosts.values())} - {"all"}
        return sorted(
            {*meant, *(name for role in roles for name in groups.get(role, ()))} - {*hosts, *self._excluded}
        )
