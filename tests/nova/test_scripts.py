"""What the nova roles ask of a host's real systemd and processes."""

import shlex
from pathlib import Path

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.nova import host, running
from support.containers import containers

FILES = Path(__file__).parents[2] / "roles/nova_host/files"
UNITS = [
    {
        "name": "openstack-nova-compute",
        "command": "/bin/sh -c 'sleep 999999; :' nova --config-file=/srv/nova.conf",
        # In a container, systemd may wait its whole 90 seconds for the shell's child.
        "extra": "User=nobody\nTimeoutStopSec=2",
    },
    "openstack-nova-conductor",
]
PINNED = "[DEFAULT]\r\n#[x]\r\n[upgrade_levels]\r\n#compute = <None>\r\ncompute=5.10\r\n"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with containers(tmp_path_factory.mktemp("scripts"), lab_units=UNITS) as lab:
        yield lab


def script(lab, name, *arguments):
    return lab.shell(lab.hosts[0], shlex.join(["sh", "-c", (FILES / name).read_text(), name, *arguments]))


def test_a_stopped_unit_is_found_though_systemd_has_unloaded_it(lab):
    unit = "openstack-nova-conductor.service"
    lab.shell(lab.hosts[0], f"systemctl enable {unit}; systemctl stop {unit}; systemctl daemon-reload")
    facts = host.describe(script(lab, "services.sh"))
    assert facts["kinds"] == ["conductor", "compute"] and unit not in facts["running_units"]


def test_a_pin_counts_only_if_the_process_started_after_it_was_written(lab):
    def refusals():
        printed = script(lab, "pins_read.sh", "openstack-nova-compute.service").splitlines()
        return running.check_pinned(printed=printed, wanted=["5.10"], kinds=[], found=[]).refusals

    restart = "systemctl restart openstack-nova-compute"
    lab.shell(lab.hosts[0], f"echo [DEFAULT] >/srv/nova.conf; {restart}")
    assert "has started with no compute RPC pin (/srv/nova.conf)" in refusals()[0]
    lab.shell(lab.hosts[0], f"sleep 1; printf %s {shlex.quote(PINNED)} >/srv/nova.conf")
    assert "/srv/nova.conf has changed since" in refusals()[0]
    lab.shell(lab.hosts[0], restart)
    assert refusals() == []
