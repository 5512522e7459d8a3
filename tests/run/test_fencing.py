"""Hosts that share one suspension of fencing. Pacemaker is a recorded answer, with three remote nodes."""

import re
from pathlib import Path

import pytest
from support.answers import recorded
from support.fleet import service, traced

UPDATE = "upstep.openstack.update"
TOOLS = """cd {folder}
case $1 in
crm_mon) sed 's/stonith-enabled="true"/stonith-enabled="'$(cat fencing)'"/' status.xml ;;
crm_attribute) echo $5 >fencing.$$ && mv fencing.$$ fencing ;;
esac
"""


@pytest.mark.parametrize("size", ["upstep_batch", "upstep_window"])
def test_fencing_is_off_for_every_turn_and_stays_off_until_the_last_host_is_whole(fleet, size):
    status = recorded("pacemaker-whole")["crm_mon --inactive --as-xml"][1]
    for pattern in ('<node name="d" id="d" online.*', '(?s)<resource id="d" .*?</resource>'):
        remote = re.search(pattern, status)[0]
        status = status.replace(remote, "".join(remote.replace('"d"', f'"{name}"') for name in "def"))
    for name, text in {
        "status.xml": status,
        "fencing": "true\n",
        "tools": TOOLS.format(folder=fleet.folder),
    }.items():
        (fleet.folder / name).write_text(text)
    fleet.inventory(nodes=list("def"), pacemaker=list("abc"))
    look = {"when": "step|int == 1", "raw": f"cd {fleet.folder}; cat fencing >>seen"}
    template = service("pacemaker_remote", update_tasks=[look, traced("start", 3)])
    fleet.variables |= {
        "upstep_services": [fleet.write("remote.yaml", template)],
        "upstep_hosts": "nodes",
        "upstep_pacemaker_exec": f"sh {fleet.folder}/tools",
        "upstep_fencing": "suspend",
        "upstep_driver_timeout": 20,
        "upstep_canary": 0,
        "upstep_max_failures": 1,
        size: 2,
    }
    fencing = Path(fleet.folder, "fencing")

    failed = fleet.fails(playbook=UPDATE, fail_at=["e:start"])
    assert failed.states == {"d": "done", "e": "failed", "f": "done"}
    assert fencing.read_text() == "false\n" and failed.says("not put back: Pacemaker's fencing is off")

    done = fleet.run(playbook=UPDATE)
    assert fencing.read_text() == "true\n" and not any(host["left_changed"] for host in done.hosts.values())

    fleet.run("--limit", "d,e", playbook=UPDATE, upstep_id="two")
    assert fencing.read_text() == "true\n"
    assert (fleet.folder / "seen").read_text().split() == ["false"] * 5
