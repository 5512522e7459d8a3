"""Upgrade and finalize through every nova role. Small scripts stand in for nova, its API and podman."""

import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.cores import CORES, program
from support.fleet import Fleet, traced

HOSTS = ("ctl", "cmp")
CODE = {
    "release": "27.5.1",
    "service_version": 66,
    "rpc_version": "6.2",
    "rpc_versions": {"64": "6.1", "66": "6.2"},
    "aliases": {"zed": "6.1", "antelope": "6.2"},
    "pin": "6.1",
}
RECORDS = [
    {"host": host, "binary": binary, "version": 66, "up": True, "forced_down": False}
    | {"disabled_reason": None, "last_seen": "now"}
    for host, binary in zip(HOSTS, ("nova-conductor", "nova-compute"), strict=True)
]
# What comes before nova's commands: it is given the host, and then the command.
NOVA = """
import json, sys
host, command = sys.argv[1], " ".join(sys.argv[2:])
if "--records" in command or command.endswith('"$@" nova-manage'):
    if "is_cell0" in sys.stdin.read():
        print(json.dumps({"cells": [{"uuid": "u2", "name": "two", "is_cell0": False}]}))
    else:
        print(json.dumps({**CODE, "host": host, "api_database": host == "ctl", "services": RECORDS}))
else:
    print(host, command.rpartition('"$@" nova-manage ')[2], file=open(CALLS, "a"))
"""
PODMAN = """#!/bin/sh
case $1:$* in
  ps:*Status*) echo "nova_$KIND Up" ;;
  inspect:*Pid*) cat "$0.$KIND" ;;
  inspect:*) echo running since now ;;
  restart:*) echo "restart $4" >>"$CALLS" ;;
esac
"""


class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        services = [
            {**record, "state": "up", "updated_at": str(time.time())} | self.server.status
            for record in RECORDS
        ]
        link = {"rel": "self", "href": f"http://{self.headers['Host']}/v2.1"}
        version = {
            "id": "v2.1",
            "status": "CURRENT",
            "version": "2.95",
            "min_version": "2.1",
            "links": [link],
        }
        self.answer({"services": services} if "os-services" in self.path else {"version": version})

    def do_PUT(self):
        reason = json.loads(self.rfile.read(int(self.headers["Content-Length"]))).get("disabled_reason")
        self.server.status = {"status": "disabled" if reason else "enabled", "disabled_reason": reason}
        self.server.reasons.append(reason)
        self.answer({})

    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def api():
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        server.status, server.reasons = {"status": "enabled"}, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(params=CORES)
def cloud(request, tmp_path, api):
    fleet = Fleet(tmp_path, program(request.param, "ansible-playbook").parents[1])
    (tools := tmp_path / "bin").mkdir()
    calls, variables, processes = tmp_path / "calls", {}, []
    nova = f"#!{sys.executable}\nCODE, RECORDS, CALLS = {CODE}, {RECORDS}, '{calls}'{NOVA}"
    for name, text in {
        "nova": nova,
        "podman": PODMAN,
        "docker": "#!/bin/sh\n",
        "systemctl": "#!/bin/sh\n",
    }.items():
        (tools / name).write_text(text)
        (tools / name).chmod(0o755)
    for host, kind in zip(HOSTS, ("conductor", "compute"), strict=True):
        (conf := tmp_path / f"{host}.conf").write_text("[DEFAULT]\n")
        waits = [sys.executable, "-c", "input()", "--config-file", conf]
        processes.append(subprocess.Popen(waits, stdin=subprocess.PIPE))
        (tools / f"podman.{kind}").write_text(str(processes[-1].pid))
        (shell := tools / f"sh-{host}").write_text(f'#!/bin/sh\nKIND={kind} exec /bin/sh "$@"\n')
        shell.chmod(0o755)
        variables[host] = {
            "ansible_shell_executable": str(shell),
            "ansible_shell_type": "sh",
            "upstep_nova_exec": f"{tools}/nova {host}",
            "nova_upgrade_levels_paths": [str(conf)],
        }
    fleet.inventory(nodes=variables)
    fleet.template(upgrade_tasks=[traced("step", 1)])
    endpoint = f"http://127.0.0.1:{api.server_port}/v2.1"
    fleet.write(
        "clouds.yaml", {"clouds": {"own": {"auth_type": "none", "compute_endpoint_override": endpoint}}}
    )
    fleet.environment = {"PATH": f"{tools}:{fleet.venv}/bin:{os.environ['PATH']}", "CALLS": str(calls)}
    fleet.environment["OS_CLIENT_CONFIG_FILE"] = str(tmp_path / "clouds.yaml")
    fleet.variables |= {"upstep_nova": "true", "upstep_nova_cloud": "own", "upstep_nova_pin": "6.1"}
    fleet.variables |= {"upstep_nova_poll_interval": "1", "upstep_health_settle": 0, "upstep_id": "z-a"}
    fleet.variables |= {"upstep_nova_target_release": 2023.1, "nova_upgrade_levels_hiera": ""}
    yield fleet
    for process in processes:
        process.communicate(b"\n")


@pytest.mark.long
def test_a_cloud_is_pinned_synced_drained_and_finalized(cloud, api):
    def calls():
        return (cloud.folder / "calls").read_text().splitlines()

    def pinned():
        return ["compute = 6.1" in (cloud.folder / f"{host}.conf").read_text() for host in HOSTS]

    assert cloud.fails(upstep_nova_drain_timeout="soon").says("upstep_nova_drain_timeout is 'soon'")
    assert cloud.fails(upstep_nova_control_host="gone").says("gone is not in the inventory")
    assert cloud.run().states == dict.fromkeys(HOSTS, "done")
    assert (pinned(), api.reasons) == ([True, True], ["upstep: z-a", None])
    assert calls() == [
        "ctl nova-status upgrade check",
        "ctl nova-manage api_db sync",
        "ctl nova-manage db sync",
        "ctl u2 nova-manage db sync --local_cell",
        "ctl nova-status upgrade check",
    ]

    cloud.run(playbook="upstep.openstack.finalize")
    assert (pinned(), api.reasons[2:]) == ([False, False], ["upstep: z-a", None])
    assert calls()[5:] == [
        "restart nova_conductor",
        "restart nova_compute",
        "ctl nova-manage db online_data_migrations --max-count 1000",
        "ctl u2 nova-manage db online_data_migrations --max-count 1000",
    ]
