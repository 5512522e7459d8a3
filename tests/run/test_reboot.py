"""The run that reboots the hosts that need it."""

import json

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look import witness
from support import kernels
from support.containers import containers
from support.fleet import Fleet, traced

REBOOT = "upstep.openstack.reboot"


def test_no_host_is_rebooted_without_need_nor_in_the_middle_of_an_update(in_process, monkeypatch):
    in_process.template(update_tasks=[traced("stop", 1)])
    assert in_process.run(playbook=REBOOT).states == {"h1": "already-done"}
    assert in_process.fails("--tags", "x", playbook=REBOOT).says("--tags would leave out the reboot")
    in_process.fails(playbook="upstep.openstack.update", fail_at=["h1:stop"])
    monkeypatch.setattr(witness, "reboot_reasons", lambda *_: ["kernel 2.0 is installed"])
    assert in_process.fails(playbook=REBOOT).says("It is half-way through update 'update'")


@pytest.mark.long
def test_a_host_is_done_only_once_it_runs_its_newest_kernel(tmp_path):
    options = {"lab_connection": "ssh", "lab_podman_args": kernels.REALLY_RESTARTS, "lab_units": ["web"]}
    with containers(tmp_path, count=2, **options) as lab:
        (old, new), files = lab.hosts, Fleet(tmp_path)
        files.template(update_tasks=[traced("stop", 1)])
        variables = {**files.variables, "upstep_report": str(tmp_path / "r.json"), "upstep_health_settle": 0}

        def reboot():
            output = lab.playbook(REBOOT, variables=variables, check=False).stdout
            report = json.loads((tmp_path / "r.json").read_text())
            return [host["state"] for host in report["hosts"]], output

        for host in lab.hosts:
            lab.shell(host, kernels.BOOTS)
        lab.shell(new, kernels.NEW_KERNEL)
        states, output = reboot()
        assert states == ["already-done", "failed"] and "It runs the kernel 1.0 after its reboot" in output
        lab.shell(new, kernels.AS_DEFAULT)
        assert reboot()[0] == ["already-done", "done"]
        lab.shell(new, "touch /run/reboot-required")
        assert [reboot()[0][1] for _ in range(2)] == ["done", "already-done"]
        assert [lab.shell(host, kernels.KERNEL_AND_BOOTS) for host in (old, new)] == ["1.0 0", "2.0 3"]
