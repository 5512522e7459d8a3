"""finalize on stand-in services: no nova, no API, only journals, pins and units."""

import json

import pytest
from support.containers import containers

CONF = "/srv/nova.conf"
TEMPLATE = """
heat_template_version: queens
outputs:
  role_data:
    value:
      service_name: pinned
      upgrade_tasks:
        - name: Pin, and never unpin
          when: step|int == 3
          ini_file: path={{ scratch }}/nova.conf section=upgrade_levels option=compute value=queens
"""
# Each start is noted, and fails while the test has broken that service.
NOTE = "ExecStartPre=/bin/sh -c 'test ! -e /srv/broken-%N && echo $$(date +%%s%%N) %N >>/srv/starts'"
UNITS = ["openstack-nova-api", "tripleo_nova_compute", "nova-conductor", "openstack-nova-scheduler"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finalize")
    (folder / "pinned.yaml").write_text(TEMPLATE)
    with containers(
        folder,
        count=2,
        lab_connection="ssh",
        lab_units=[{"name": name, "extra": NOTE} for name in UNITS],
        lab_files={CONF: "[DEFAULT]\ndebug = true\n"},
        scratch="/srv",
        upstep_services=[str(folder / "pinned.yaml")],
        upstep_report=str(folder / "report.json"),
    ) as lab:
        for host in lab.hosts:
            lab.shell(host, ": >/srv/starts")
        yield lab


def starts(lab):
    lines = [
        (line.split(), host) for host in lab.hosts for line in lab.shell(host, "cat /srv/starts").splitlines()
    ]
    return [(unit, host) for (_, unit), host in sorted(lines)]


def pins(lab):
    return ["queens" in lab.shell(host, f"cat {CONF}") for host in lab.hosts]


def finalize(lab, *options):
    # As a survey gives them.
    answers = {"upstep_nova": "false", "upstep_batch": "50%", "upstep_health_settle": "0", "upstep_id": ""}
    return lab.playbook("upstep.openstack.finalize", "-e", json.dumps(answers), *options, check=False)


@pytest.mark.long
def test_the_pin_goes_once_every_host_is_upgraded(lab):
    first, second = lab.hosts
    lab.playbook("upstep.openstack.upgrade", "--limit", first)

    refused = finalize(lab)
    assert refused.returncode != 0 and f"{second} is not upgraded" in refused.stdout, refused.stdout
    refused = finalize(lab, "--limit", first)
    assert refused.returncode != 0 and f"{second} may still be old" in refused.stdout, refused.stdout
    assert (pins(lab), starts(lab)) == ([True, False], [])

    lab.playbook("upstep.openstack.upgrade", "--limit", second)
    assert finalize(lab, "--check").returncode == 0
    assert (pins(lab), starts(lab)) == ([True, True], [])

    lab.shell(first, "touch /srv/broken-openstack-nova-api")
    failed = finalize(lab)
    assert failed.returncode != 0 and "failed in 'finalize api'" in failed.stdout, failed.stdout
    assert [
        lab.shell(host, "ls /var/lib/upstep | grep -c -e lock -e journal-finalize") for host in lab.hosts
    ] == ["1", "1"]
    order = ["nova-conductor", "openstack-nova-scheduler", "openstack-nova-api", "tripleo_nova_compute"]
    everything = [(unit, host) for unit in order for host in lab.hosts]
    assert starts(lab) == everything[:4]

    lab.shell(first, "rm /srv/broken-openstack-nova-api")
    for _ in ("resumed", "repeated"):
        done = finalize(lab)
        assert done.returncode == 0, done.stdout
        assert (pins(lab), starts(lab)) == ([False, False], everything)
    assert "debug = true" in lab.shell(first, f"cat {CONF}")
