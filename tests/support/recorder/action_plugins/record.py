"""Stands in for every action: notes the call, and answers as the host's `answers_yes` says."""

import json
from pathlib import Path

from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        call = self._task.args
        host, yes = task_vars["inventory_hostname"], task_vars["answers_yes"]
        if call["module"] == "setup":
            facts = {
                "hostname": host,
                "distribution": "RedHat",
                "distribution_major_version": "7" if yes else "8",
            }
            result = {"ansible_facts": {f"ansible_{name}": value for name, value in facts.items()}}
        else:
            text = "text" if yes else ""
            result = {"changed": yes, "failed": False, "rc": 0 if yes else 1, "stdout": text, "stderr": ""}
            result |= {"stdout_lines": text.split(), "stat": {"exists": yes, "islnk": yes, "isdir": yes}}
            result["status"] = {
                "ActiveState": "active" if yes else "inactive",
                "SubState": "running" if yes else "dead",
            }
        if "key" in call:
            event = {**call, "step": task_vars.get("step"), "release": task_vars.get("release")}
            with Path(task_vars["trace_folder"], f"{host}.jsonl").open("a") as trace:
                print(json.dumps(event), file=trace)
        return result
