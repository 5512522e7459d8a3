"""Real roles run unedited in a container with systemd that passes for Red Hat's.

They run on the oldest core, which is the only one that manages such hosts.
"""

import json
from contextlib import ExitStack

import pytest
from support import releases
from support.containers import containers
from support.cores import program
from support.layouts import write
from support.shared import needs_shared

pytestmark = [needs_shared, pytest.mark.long]
UNITS = ["snmpd", "openstack-nova-compute", "neutron-openvswitch-agent", "openstack-ceilometer-compute"]
# Ansible's own yum, dnf and package hand their work to a module of one of the first two names.
MODULES = ["yum", "dnf", "tripleo_ovs_upgrade", "pacemaker_cluster", "pacemaker_resource"]
RECORDING_MODULE = """#!/bin/sh
# WANT_JSON
{ cat "$1"; echo; } >>/srv/modules
echo '{"changed": false, "rc": 0}'
"""
COMMANDS = ["rpm", "yum", "dnf", "iptables", "ip6tables", "pcs", "cibadmin", "docker"]
SNAPSHOT = ("docker ps -aq", "rpm -qa")
ROLES = {
    "container-registry": ["docker"],
    "tripleo-container-rm": ["main"],
    "tripleo-container-tag": ["main"],
    "tripleo-upgrade-hiera": ["set", "remove"],
}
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
    """Runs a role's upgrade, and gives the host's shell and the arguments that modules were called with."""
    (tmp_path / "library").mkdir()
    for name in MODULES:
        (tmp_path / "library" / name).write_text(RECORDING_MODULE)
    for name, entries in ROLES.items():
        for entry in entries:
            write(tmp_path / f"roles/{name}/tasks/{entry}.yml", [{"shell": f"echo {name} >>/srv/commands"}])
    monkeypatch.chdir(tmp_path)
    venv = program("oldest", "ansible-playbook").parents[1]
    with ExitStack() as labs:

        def upgrade(release, role, **variables):
            lab = labs.enter_context(
                containers(tmp_path, group=role, lab_connection="ssh", lab_units=UNITS, lab_files=FILES)
            )
            (host,) = lab.hosts
            lab.shell(host, f"cd /usr/bin; chmod +x {' '.join(COMMANDS)}; rm /etc/debian_version")
            (playbook,) = releases.render(release, tmp_path, "--role", role, "--workflow", "upgrade")
            variables = {"upstep_converge": "none", "upstep_health_settle": 0, **variables}
            lab.playbook(playbook, variables=variables, venv=venv)
            calls = list(map(json.loads, lab.shell(host, "cat /srv/modules").splitlines()))
            prefetched = [call for call in calls if call.get("download_only")]
            assert calls[: len(prefetched)] == prefetched and ["*"] in [call["name"] for call in prefetched]
            return (lambda script: lab.shell(host, script)), calls[len(prefetched) :]

        yield upgrade


def stops_and_starts(shell):
    lines = shell("journalctl --output=cat --identifier=systemd").splitlines()
    events = [line.split()[:2] for line in lines if line.startswith(("Stopped ", "Started "))]
    named = [(verb, unit.partition(".service")[0]) for verb, unit in events]
    return [event for event in named if event[1] in UNITS][len(UNITS) :]


def test_ocatas_compute_role_runs_to_the_end(upgrade):
    shell, calls = upgrade("ocata", "Compute")
    assert [call.get("name") for call in calls] == ["rpm-python", "*"]
    assert "rpm -qa" in shell("cat /srv/commands")
    assert "compute = auto" in shell("cat /etc/nova/nova.conf")
    events = stops_and_starts(shell)
    assert events[:5] == [*(("Stopped", unit) for unit in UNITS), ("Started", "openstack-nova-compute")]
    assert sorted(events[4:]) == sorted(("Started", unit) for unit in UNITS)


def test_trains_compute_upgrade_tasks_run_to_the_end(upgrade):
    shell, calls = upgrade("train", "Compute", upstep_phases="upgrade")
    # The stream comes from the lifecycle file.
    assert [call["name"] for call in calls[:2]] == ["@container-tools:2.0/common", "python2-*"]
    assert calls[-1]["name"] == "*"
    commands = [it for it in shell("cat /srv/commands").splitlines() if it and not it.startswith(SNAPSHOT)]
    assert "makecache" in commands[0] and commands[1].startswith("docker ps")
    assert commands[2:4] == ["dnf -y distro-sync", "container-registry"]
    assert stops_and_starts(shell) == [("Stopped", "snmpd")]
    steps = json.loads(shell("cat /var/lib/upstep/journal-upgrade.json"))["steps"]
    assert [step["id"] for step in steps] == [f"upgrade_tasks step {number}" for number in range(6)]


def test_trains_controller_upgrade_tasks_run_to_the_end(upgrade):
    names = ("cinder_volume", "haproxy", "mysql", "ovn_dbs", "oslo_messaging_rpc", "redis", "pacemaker")
    from_the_cloud = {f"{name}_node_names": ["controller.example.com"] for name in names}
    shell, calls = upgrade(
        "train", "Controller", upstep_phases="upgrade", pacemaker_node_ips=["192.0.2.1"], **from_the_cloud
    )
    cluster = [call["state"] for call in calls if call["_ansible_module_name"] == "pacemaker_cluster"]
    assert cluster == ["online", "offline", "online"]
    # Only the node whose hostname is the supplied bootstrap name touches the bundles.
    assert [call["state"] for call in calls if call.get("resource") == "galera"] == ["disable", "enable"]
    assert "docker pull images.example.com/cloud/mysql:1" in shell("cat /srv/commands").splitlines()
