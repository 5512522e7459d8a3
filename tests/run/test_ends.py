"""However a run ends, it leaves no lock and a true report, or the same command mends that."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.faults import wait_until
from support.fleet import traced

HOLD = "cd {}; echo $$ >>{{{{ inventory_hostname }}}}.began; while [ -e hold ]; do sleep 0.1; done"


@pytest.fixture
def held(fleet_on_each_core):
    """Starts a run in a session of its own, and gives it once h1 waits in step 1."""
    fleet, started = fleet_on_each_core, []
    fleet.inventory(nodes=["h1", "h2", "h3"])
    fleet.template(
        upgrade_tasks=[
            {"name": "work", "when": "step|int == 1", "shell": HOLD.format(fleet.folder)},
            traced("up", 2),
        ]
    )
    (fleet.folder / "hold").touch()

    def start(stdout=subprocess.DEVNULL, **variables):
        extra = {**fleet.variables, "upstep_report": str(fleet.folder / "upstep-report.json"), **variables}
        argv = ["ansible-playbook", "-i", fleet.folder / "inventory.yml", "upstep.openstack.upgrade"]
        process = subprocess.Popen(
            [*argv, "-e", json.dumps(extra)],
            cwd=fleet.folder,
            env=fleet.whole_environment(),
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            preexec_fn=heed_signals,
        )
        started.append(process)
        wait_until(lambda: (fleet.folder / "h1.began").exists() or process.poll() is not None)
        return process

    yield fleet, start
    let_go(fleet)
    for process in started:
        process.kill()
        process.wait()


def heed_signals():
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def let_go(fleet):
    (fleet.folder / "hold").unlink(missing_ok=True)


def report(fleet):
    return json.loads((fleet.folder / "upstep-report.json").read_text())


def ending(fleet, process):
    assert process.wait(timeout=120) != 0
    assert not list(fleet.folder.glob("state/*/lock"))
    return report(fleet)["outcome"], [host["state"] for host in report(fleet)["hosts"]]


def test_a_lost_terminal_is_a_stop(held):
    fleet, start = held
    process = start(stdout=subprocess.PIPE)
    process.stdout.close()
    os.killpg(process.pid, signal.SIGHUP)
    let_go(fleet)
    assert ending(fleet, process) == ("stopped", ["done", "untouched", "untouched"])


def test_ctrl_c_again_and_again_with_the_pipes_reader_gone(held):
    fleet, start = held
    process = start(stdout=subprocess.PIPE)
    process.stdout.close()

    def press():
        os.killpg(process.pid, signal.SIGINT)
        return report(fleet)["outcome"] != "running"

    wait_until(press)
    assert ending(fleet, process) == ("failed", ["interrupted", "untouched", "untouched"])


def test_a_killed_worker_does_not_hang_a_window(held):
    fleet, start = held
    process = start(upstep_window=2, upstep_canary=0)
    worker = int((fleet.folder / "h1.began").read_text())
    while (
        parent := int(Path(f"/proc/{worker}/stat").read_text().rpartition(") ")[2].split()[1])
    ) != process.pid:
        worker = parent
    os.kill(worker, signal.SIGKILL)
    let_go(fleet)
    outcome, states = ending(fleet, process)
    assert (outcome, states[0]) == ("failed", "failed") and "was killed" in report(fleet)["message"]


def test_a_second_run_leaves_the_live_report_and_once_the_first_is_dead_takes_its_locks(held):
    fleet, start = held
    process = start()
    assert fleet.fails().says("That process is alive")
    assert fleet.run(playbook="upstep.openstack.status").report["outcome"] == "running"
    assert report(fleet)["progress"]["under_way"] == {"h1": "upgrade_tasks step 1"}
    assert json.loads((fleet.folder / "upstep-report-refused.json").read_text())["outcome"] == "refused"
    process.kill()
    process.wait()
    let_go(fleet)
    assert "take_over" not in report(fleet)["resume"]
    assert fleet.run().trace == ["h1:up", "h2:up", "h3:up"]


@pytest.mark.parametrize(("operation", "outcome"), [("lock", "refused"), ("write", "failed")])
def test_ctrl_c_while_locking_or_unlocking(fleet_on_each_core, operation, outcome):
    fleet = fleet_on_each_core
    last = "yes" if operation == "write" else "json"
    ssh = f"""#!/bin/sh
for command; do :; done
case $command in *"sh -s {operation} "*{last}*) kill -s INT -- -$(cat {fleet.folder}/pid); sleep 1 ;; esac
exec sh -c "$command"
"""
    fleet.inventory(nodes={"h1": fleet.over_ssh(ssh), "h2": {}})
    fleet.template(upgrade_tasks=[traced("break", 1)])
    own_session = "import os, signal, sys; os.setsid(); signal.signal(2, signal.default_int_handler); "
    own_session += "open('pid', 'w').write(str(os.getpid())); os.execvp(sys.argv[1], sys.argv[1:])"
    variables = json.dumps({**fleet.variables, "fail_at": ["h1:break"]})
    argv = ["ansible-playbook", "-i", "inventory.yml", "upstep.openstack.upgrade", "-e", variables]
    result = fleet.command([sys.executable, "-c", own_session, *argv], succeeds=False)
    assert result.report["outcome"] == outcome and not list(fleet.folder.glob("state/*/lock"))
    assert result.says("The run was interrupted.") == (operation == "lock")
