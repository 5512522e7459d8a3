"""A member of a real Pacemaker cluster shuts down and starts again."""

import pytest
from support import clusters, kernels

pytestmark = pytest.mark.long
REBOOT = "upstep.openstack.reboot"
WHERE = "crm_resource --locate --quiet --resource service"


def test_a_member_is_rebooted_only_when_the_cluster_can_spare_it(tmp_path):
    with clusters.cloud(
        tmp_path, count=3, lab_podman_args=[*kernels.REALLY_RESTARTS, "--shm-size=256m"]
    ) as site:
        first, second, third = site.hosts
        site.on_each(f"{kernels.BOOTS}systemctl --quiet enable corosync pacemaker")
        site.on_each(f"/opt/lab/corosync {' '.join(site.hosts)}")
        site.wait_for(first, "[ $(crm_mon --output-as=xml | grep -c 'node .*online=.true') = 3 ]")
        site.shell(first, "crm_attribute --name stonith-enabled --update false")
        site.shell(
            first,
            "pcs resource create service ocf:pacemaker:Dummy; "
            f"pcs constraint location service prefers {first}=5",
        )
        site.role("Controller", {"pacemaker": [{"when": "step|int == 1", "command": "true"}]})
        site.shell(first, f"{kernels.NEW_KERNEL}; {kernels.AS_DEFAULT}")

        site.shell(third, "systemctl stop pacemaker")
        held = site.start(REBOOT, upstep_driver_timeout=4).result(succeeds=False)
        assert f"{third} is down" in held.report["message"]
        assert site.shell(first, kernels.KERNEL_AND_BOOTS) == "1.0 0"
        site.shell(third, "systemctl start pacemaker")

        done = site.start(REBOOT).result(succeeds=True)
        assert list(done.states.values()) == ["done", "already-done", "already-done"]
        stages = [step["id"] for step in done.hosts[first]["steps"]]
        assert stages.index("pacemaker leave") < stages.index("reboot") < stages.index("pacemaker verify")
        assert site.on_each(kernels.KERNEL_AND_BOOTS) == ["2.0 1", "1.0 0", "1.0 0"]
        assert "start operation for service" in "".join(
            site.on_each("journalctl -u pacemaker", [second, third])
        )
        assert site.shell(second, f"{WHERE}; crm_standby --query --quiet --node {first}").split() == [
            first,
            "off",
        ]
