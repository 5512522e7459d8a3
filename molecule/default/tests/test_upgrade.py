"""The hosts' own logs are the witness, not Upstep's report."""

import configparser
import itertools
import json
import os
from pathlib import Path

import pytest
import testinfra
from support.cli import upstep
from support.containers import Lab
from support.shared import SHARED, needs_shared

UNIT = "openstack-nova-compute"
HOSTS = [testinfra.get_host(f"podman://upstep-upgrade-{number}") for number in (1, 2, 3)]
EXAMPLE = Path(__file__).parents[3] / "examples/services/compute.yaml"
SAMPLE = SHARED / "samples/nova-compute.yaml"
EVENTS = {"stop": f"Stopping {UNIT}", "pin": "section=upgrade_levels", "start": f"Started {UNIT}"}


def events(host):
    entries = map(json.loads, host.check_output("journalctl --output=json").splitlines())
    return [
        (name, int(entry["__REALTIME_TIMESTAMP"]))
        for entry in entries
        for name, text in EVENTS.items()
        if text in str(entry["MESSAGE"])
    ]


def pid(host):
    return host.check_output(f"systemctl show --value -p MainPID {UNIT}")


def assert_rolled(logged):
    for host, found in zip(HOSTS, logged, strict=True):
        configuration = configparser.ConfigParser()
        configuration.read_string(host.file("/etc/nova/nova.conf").content_string)
        assert configuration["upgrade_levels"]["compute"] == "auto"
        assert host.service(UNIT).is_running
        assert [name for name, _ in found] == ["stop", "pin", "start"]
    outages = sorted((found[0][1], found[-1][1]) for found in logged)
    assert all(earlier[1] < later[0] for earlier, later in itertools.pairwise(outages))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab([], Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "inventory"))
    return lambda playbook, *options, **variables: lab.playbook(
        playbook, *options, variables={"upstep_health_settle": 1, **variables}
    )


def test_converge_rolled_the_hosts_and_its_second_run_restarted_nothing():
    # The first start is the container's own.
    assert_rolled([events(host)[1:] for host in HOSTS])


@pytest.mark.parametrize(
    ("template", "rendered"),
    [
        pytest.param(EXAMPLE, True, id="example-rendered"),
        pytest.param(SAMPLE, False, id="ocata", marks=needs_shared),
        pytest.param(SAMPLE, True, id="ocata-rendered", marks=needs_shared),
    ],
)
def test_a_new_id_rolls_them_again(run, request, template, rendered):
    for host in HOSTS:
        host.check_output("echo '[DEFAULT]' >/etc/nova/nova.conf")
    before = [(len(events(host)), pid(host)) for host in HOSTS]
    if rendered:
        assert upstep("render", template, "--dest", "out").returncode == 0
        run("out/upgrade.yml", upstep_id=request.node.name)
    else:
        run("upstep.openstack.upgrade", upstep_id=request.node.name, upstep_services=[str(template)])
    assert_rolled([events(host)[seen:] for host, (seen, _) in zip(HOSTS, before, strict=True)])
    assert all(pid(host) != old for host, (_, old) in zip(HOSTS, before, strict=True))


def test_check_mode_changes_nothing_and_a_limit_only_its_host(run):
    def state(host):
        return pid(host), host.check_output("sha256sum /etc/nova/nova.conf /var/lib/upstep/*")

    variables = {"upstep_id": "limited", "upstep_services": [str(EXAMPLE)]}
    variables["upstep_parameters"] = {"UpgradeLevelNovaCompute": "zed"}
    before = [state(host) for host in HOSTS]
    assert "changed=2" in run("upstep.openstack.upgrade", "--check", **variables).stdout
    assert [state(host) for host in HOSTS] == before
    run("upstep.openstack.upgrade", "--limit", "upstep-upgrade-2", **variables)
    assert [state(host) == old for host, old in zip(HOSTS, before, strict=True)] == [True, False, True]
    assert HOSTS[1].file("/etc/nova/nova.conf").contains("compute = zed")
