"""A major upgrade retires services as TripleO's do, with real systemd, podman and tripleo-ansible."""

import json

import pytest
from support import site_lab
from support.containers import SITE_HOST, containers
from support.faults import Running
from support.fleet import Fleet, service

pytestmark = pytest.mark.long
RETIRING = [
    {"when": "step|int == 1", "service": {"name": "lab-agent", "state": "stopped", "enabled": False}},
    {
        "when": "step|int == 2",
        "include_role": {"name": "tripleo-container-rm"},
        "vars": {"tripleo_containers_to_rm": ["lab_web"], "tripleo_container_cli": "podman"},
    },
    {"when": ["step|int == 3", "inventory_hostname == unlucky"], "command": "pkill -f docker-registry"},
]


def test_the_gate_lets_go_of_what_is_retired_and_of_nothing_else(tmp_path):
    template = Fleet(tmp_path).write("web.yaml", service(upgrade_tasks=RETIRING))
    with containers(tmp_path, count=2, **SITE_HOST) as lab:
        for host in lab.hosts:
            lab.shell(host, "/opt/lab/deploy")
        lucky, unlucky = lab.hosts
        extra = json.dumps({"upstep_services": template, "unlucky": unlucky})
        argv = ["ansible-playbook", "-i", str(lab.inventory), "upstep.openstack.upgrade", "-e", extra]
        running = Running(tmp_path / "run", argv, "oldest", site_lab.settings(mended=False))
        hosts = running.result(succeeds=False).hosts
    assert (hosts[lucky]["state"], hosts[lucky]["left_stopped"]) == ("done", [])
    gone = {it["name"] for kind in ("units", "containers") for it in hosts[lucky]["changes"][kind]}
    assert gone == {"lab-agent", "lab_web", "tripleo_lab_web"}
    first_line = hosts[unlucky]["message"].splitlines()[0]
    assert hosts[unlucky]["failed_step"] == "health"
    assert "docker-registry" in first_line and "lab" not in first_line
