"""The whole minor update as a job, from a config-download folder and the site file."""

import re
import shutil

import pytest
import yaml
from support.awx_document import PROJECT
from support.awx_jobs import Controller
from support.cli import upstep
from support.small_folder import WHOLE, write_folder

pytestmark = pytest.mark.long
FIRST, SECOND = "upstep-awx-controller-1", "upstep-awx-controller-2"


def test_it_stops_after_the_canary_fails_gets_past_a_task_and_ends(awx, tmp_path):
    project = shutil.copytree(PROJECT, tmp_path / "project")
    write_folder(project / "folder", WHOLE)
    assert upstep("init", "--config-dir", "folder", cwd=project).returncode == 0
    site = yaml.safe_load((project / "upstep.yml").read_text().replace(f"{project}/", ""))
    site |= {"upstep_health_settle": 0, "upstep_gather_subset": "min", "fail_at": [f"{SECOND}:update"]}
    local = {"ansible_connection": "local", "ansible_python_interpreter": "{{ ansible_playbook_python }}"}
    inventory = {
        **{role: {"hosts": awx.inventory[role]["hosts"]} for role in ("Controller", "Compute")},
        "Undercloud": {"hosts": ["undercloud"], "vars": local},
        "all": {"vars": site},
        "_meta": awx.inventory["_meta"],
    }
    jobs, answers = Controller(project, inventory, awx.key, awx.network), {"upstep_id": "august"}
    answers["upstep_stop_after"] = "canary"

    stopped, failed = (jobs.launch("Upstep minor_update", answers) for _ in range(2))
    skip = {"upstep_skip": f"{SECOND}:update", "upstep_reason": "Done by hand"}
    done = jobs.launch("Upstep minor_update", answers | skip)

    assert [job.summary["outcome"] for job in (stopped, failed, done)] == ["stopped", "failed", "done"]
    assert failed.summary["resume"] == "Launch the template again, with upstep_id=august"
    assert f"upstep_skip={SECOND}:update" in failed.output and done.successful
    trace = re.findall(r"TRACE (undercloud:\S+|\S+-1:update)\"", stopped.output + done.output)
    assert trace[:3] == ["undercloud:images", "undercloud:ovn", f"{FIRST}:update"]
    assert trace[-2:] == ["undercloud:ceph-rolling", "undercloud:migrations"]
    assert jobs.launch("Upstep reboot", {}).summary["hosts"] == {"already-done": 5}
