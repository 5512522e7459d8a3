"""Restart, on real systemd: the oldest core against a host with Python 2.7, and the newest core."""

import json

import pytest
from support.containers import containers
from support.cores import VENVS, program
from support.fleet import Fleet, service

UNITS = ["plain", "scripted", "disabled", "again", "nova-compute", {"name": "dormant", "started": False}]
TASKS = [
    {"when": "step|int == 0", "command": "echo kept", "register": "probe"},
    {
        "when": "step|int == 1",
        "service": "name={{ item }} state=stopped",
        "loop": ["plain", "again", "dormant"],
    },
    {"when": "step|int == 1", "shell": "systemctl stop scripted"},
    {"when": "step|int == 1", "service": "name=disabled state=stopped enabled=no"},
    {"when": "step|int == 2", "command": "test -e /srv/mended"},
    {
        "when": "step|int == 3",
        "ini_file": "dest=/srv/nova.conf section=upgrade_levels option=compute value=6.1",
    },
    {
        "when": "step|int == 3",
        "copy": "dest=/srv/seen content='{{ probe.stdout }} {{ ansible_python_version }}'",
    },
    {"when": "step|int == 4", "service": "name=again state=started"},
]


@pytest.mark.parametrize(
    ("core", "python"), [("oldest", "2.7"), pytest.param("newest", "3.", marks=pytest.mark.long)]
)
def test_a_resumed_run_restarts_only_what_should_run(tmp_path, monkeypatch, core, python):
    venv = program(core, "ansible-playbook").parents[1]
    if python == "2.7" and not (VENVS / "python27").exists():
        pytest.skip("needs .venvs/python27, which `make setup-tests` builds where micromamba is installed")
    monkeypatch.chdir(tmp_path)
    variables = {
        "upstep_services": [Fleet(tmp_path).write("widget.yaml", service(upgrade_tasks=TASKS))],
        "upstep_health_settle": 0,
        "upstep_health_ports": 22,
    }
    with containers(tmp_path, lab_connection="ssh", lab_units=UNITS, lab_python27=python == "2.7") as lab:
        (host,) = lab.hosts

        def run(playbook, check=True):
            return lab.playbook(f"upstep.openstack.{playbook}", variables=variables, venv=venv, check=check)

        assert run("upgrade", check=False).returncode != 0
        (entry,) = json.loads((tmp_path / "upstep-report.json").read_text())["hosts"]
        assert entry["left_stopped"] == ["again", "plain", "scripted"]
        lab.shell(host, "touch /srv/mended")
        run("upgrade")
        states = lab.shell(host, "systemctl is-active plain scripted again disabled dormant").split()
        assert states == ["active", "active", "active", "inactive", "inactive"]
        assert lab.shell(host, "cat /srv/seen").startswith(f"kept {python}")
        run("finalize")
        assert "6.1" not in lab.shell(host, "cat /srv/nova.conf")


@pytest.mark.long
def test_the_reboot_comes_after_converge_and_before_the_restart(tmp_path, monkeypatch):
    # A container cannot reboot. These two make Ansible see a new boot id once it has asked for one.
    files = {
        "/sbin/shutdown.new": "#!/bin/sh\necho reboot $(systemctl is-active plain) >>/srv/log\n",
        "/usr/local/bin/cat": '#!/bin/sh\ncase $1 in */boot_id) set -- /srv/log;; esac\nexec /bin/cat "$@"\n',
    }
    monkeypatch.chdir(tmp_path)
    fleet, stop = Fleet(tmp_path), {"when": "step|int == 1", "service": "name=plain state=stopped"}
    variables = {
        "upstep_services": fleet.write("widget.yaml", service(upgrade_tasks=[stop])),
        "upstep_converge_tasks": fleet.write("converge.yml", [{"shell": "echo converge >/srv/log"}]),
        "upstep_reboot": "true",
        "upstep_reboot_timeout": "60",
        "upstep_health_settle": 0,
    }
    with containers(tmp_path, lab_connection="ssh", lab_units=["plain"], lab_files=files) as lab:
        (host,) = lab.hosts
        lab.shell(host, "mv /sbin/shutdown.new /sbin/shutdown; chmod +x /sbin/shutdown /usr/local/bin/cat")
        lab.playbook("upstep.openstack.upgrade", variables=variables)
        log = lab.shell(host, "cat /srv/log; systemctl is-active plain")
        assert log.splitlines() == ["converge", "reboot inactive", "active"]
