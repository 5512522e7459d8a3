"""Real Compute roles run unedited in a container with systemd that passes for Red Hat's."""

import json

import pytest
from support import releases
from support.containers import containers
from support.shared import needs_shared

pytestmark = [needs_shared, pytest.mark.long]
UNITS = ["snmpd", "openstack-nova-compute", "neutron-openvswitch-agent", "openstack-ceilometer-compute"]
# Ansible's own yum, dnf and package hand their work to a module of one of the first two names.
MODULES = ["yum", "dnf", "tripleo_ovs_upgrade"]
RECORDING_MODULE = """#!/bin/sh
# WANT_JSON
{ cat "$1"; echo; } >>/srv/modules
echo '{"changed": false}'
"""
COMMANDS = ["rpm", "yum", "dnf", "iptables", "ip6tables"]
FILES = {
    **{f"/usr/bin/{name}": f'#!/bin/sh\necho {name} "$@" >>/srv/commands\n' for name in COMMANDS},
    "/etc/os-release": 'NAME="Red Hat Enterprise Linux"\nID=rhel\nVERSION_ID=8.2\n',
    "/etc/redhat-release": "Red Hat Enterprise Linux release 8.2\n",
    "/etc/nova/nova.conf": "[DEFAULT]\n",
    "/etc/sysconfig/iptables": "",
    "/etc/sysconfig/ip6tables": "",
}


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """Runs a release's upgrade, and gives the host's shell and the packages that modules were asked for."""
    (tmp_path / "library").mkdir()
    for name in MODULES:
        (tmp_path / "library" / name).write_text(RECORDING_MODULE)
    role = tmp_path / "roles/container-registry/tasks"
    role.mkdir(parents=True)
    (role / "docker.yml").write_text("- shell: echo container-registry >>/srv/commands")
    monkeypatch.chdir(tmp_path)
    with containers(tmp_path, group="Compute", lab_connection="ssh", lab_units=UNITS, lab_files=FILES) as lab:
        (host,) = lab.hosts
        lab.shell(host, f"cd /usr/bin; chmod +x {' '.join(COMMANDS)}; rm /etc/debian_version")

        def upgrade(release, **variables):
            (playbook,) = releases.render(release, tmp_path, "--role", "Compute", "--workflow", "upgrade")
            lab.playbook(
                playbook, variables={"upstep_converge": "none", "upstep_health_settle": 0, **variables}
            )
            calls = map(json.loads, lab.shell(host, "cat /srv/modules").splitlines())
            return (lambda script: lab.shell(host, script)), [call.get("name") for call in calls]

        yield upgrade


def stops_and_starts(shell):
    lines = shell("journalctl --output=cat --identifier=systemd").splitlines()
    events = [line.split()[:2] for line in lines if line.startswith(("Stopped ", "Started "))]
    named = [(verb, unit.partition(".service")[0]) for verb, unit in events]
    return [event for event in named if event[1] in UNITS][len(UNITS) :]


def test_ocatas_compute_role_runs_to_the_end(upgrade):
    shell, packages = upgrade("ocata")
    assert packages == ["rpm-python", "*"]
    assert "rpm -qa" in shell("cat /srv/commands")
    assert "compute = auto" in shell("cat /etc/nova/nova.conf")
    events = stops_and_starts(shell)
    assert events[:5] == [*(("Stopped", unit) for unit in UNITS), ("Started", "openstack-nova-compute")]
    assert sorted(events[4:]) == sorted(("Started", unit) for unit in UNITS)


def test_trains_compute_upgrade_tasks_run_to_the_end(upgrade):
    shell, packages = upgrade("train", upstep_phases="upgrade")
    assert packages[0] == "python2-*" and packages[-1] == "*"
    commands = shell("cat /srv/commands").splitlines()
    assert commands[:2] == ["dnf -y distro-sync", "container-registry"]
    assert stops_and_starts(shell) == [("Stopped", "snmpd")]
    steps = json.loads(shell("cat /var/lib/upstep/journal-upgrade.json"))["steps"]
    assert [step["id"] for step in steps] == [f"upgrade_tasks step {number}" for number in range(6)]
