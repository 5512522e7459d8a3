"""The cluster drivers' own roles, against scripts that stand in for the clusters' tools."""

import sys

import pytest
from support.cores import CORES, program
from support.fleet import Fleet, service, traced

# It is given the host that is asked, and then the command. A file marks each thing that is drained.
TOOL = """
import sys
from pathlib import Path
asked, command, marks = sys.argv[1], sys.argv[-1], Path(sys.argv[0]).with_name("drained")
if command == "show stat":
    print("# pxname,svname,sid,status,scur,type")
    for name in ("h1", "h2"):
        print(f"api,{name},1,{'DRAIN' if (marks / f'{name} on {asked}').exists() else 'UP'},0,2")
elif command.startswith("set server api/"):
    mark = marks / f"{command.split()[2][4:]} on {asked}"
    mark.touch() if "state drain" in command else mark.unlink()
elif command.startswith("rabbit_maintenance:"):
    (marks / asked).touch() if "drain" in command else (marks / asked).unlink()
    print("ok")
elif "sync_mirrors" in command:
    print(0)
elif "eval" in sys.argv:
    drained = ",".join(f"r@{mark.name}" for mark in marks.glob("h?"))
    print("{own,[r@%s]},{all,[r@h1,r@h2]},{running,[r@h1,r@h2]},{drained,[%s]}," % (asked, drained))
    print("{critical,[]},{serving,[yes]},{parted,[]},{version,['3.9.0']}")
"""


@pytest.mark.long
@pytest.mark.parametrize("core", CORES)
def test_what_a_driver_drains_is_in_the_journal_until_it_is_put_back(tmp_path, core):
    fleet = Fleet(tmp_path, program(core, "ansible-playbook").parents[1])
    (tmp_path / "tool.py").write_text(TOOL)
    (marks := tmp_path / "drained").mkdir()
    # Each host has a shell of its own, which tells the tool where it runs.
    hosts = {}
    for name in ("h1", "h2"):
        (shell := tmp_path / f"sh-{name}").write_text(f'#!/bin/sh\nASKED={name} exec /bin/sh "$@"\n')
        shell.chmod(0o755)
        hosts[name] = {"ansible_shell_executable": str(shell), "ansible_shell_type": "sh"}
    fleet.inventory(nodes=hosts)
    prefix = f"""sh -c 'exec {sys.executable} {tmp_path}/tool.py "$ASKED" "$@"' tool"""
    fleet.variables = {
        "upstep_services": [
            fleet.write(f"{name}.yaml", service(name, update_tasks=[traced(name, 1)]))
            for name in ("haproxy", "rabbitmq")
        ],
        "upstep_haproxy_exec": prefix,
        "upstep_rabbitmq_exec": prefix,
        "upstep_driver_timeout": 20,
    }
    fleet.fails(playbook="upstep.openstack.update", fail_at=["h1:haproxy"])
    assert sorted(mark.name for mark in marks.iterdir()) == ["h1", "h1 on h1", "h1 on h2"]
    assert fleet.journal("h1", "update")["changes"] == {
        "haproxy": {f'["{proxy}", "api", "h1"]': "drained from HAProxy" for proxy in hosts},
        "rabbitmq": {"r@h1": "in RabbitMQ's maintenance mode"},
    }
    fleet.run("--limit", "h1", playbook="upstep.openstack.update")
    assert (list(marks.iterdir()), fleet.journal("h1", "update")["changes"]) == ([], {})
