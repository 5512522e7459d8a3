"""Whatever happens to the controller's process, no lock is left, and the same command mends the rest."""

import os
import signal
import time

from support.containers import run
from support.fault_checks import (
    assert_ends_well,
    assert_resumes,
    assert_stops_after_the_victim,
    assert_true,
    assert_untouched,
    hold,
    hold_both,
    status,
)
from support.faults import STEPS, wait_until

THROUGH_TEE = {"through_tee": True}


def assert_is_mended(site, result):
    """A task that was cut off may have ended since, which only the journals and the hosts can tell."""
    assert result.report["outcome"] != "running" and site.locked() == []
    assert "take_over" not in result.report["resume"]
    settled = status(site)
    assert_true(site, settled)
    assert_resumes(site, settled)


def test_the_terminal_is_lost(site):
    running, let_the_peer_go = hold_both(site, how=THROUGH_TEE)
    running.signal_the_job(signal.SIGHUP)
    let_the_peer_go()
    result = assert_stops_after_the_victim(site, running, "lost its terminal")
    assert_true(site, result)
    assert_is_mended(site, result)


def test_ctrl_c_again_and_again_on_a_pipe_to_tee(site):
    running, _ = hold_both(site, how=THROUGH_TEE)
    while '"outcome": "running"' in running.report.read_text() and running.process.poll() is None:
        running.signal_the_job(signal.SIGINT)
        time.sleep(0.2)
    result = running.result(succeeds=False)
    assert (result.states[site.victim], result.hosts[site.victim]["failed_step"]) == ("interrupted", STEPS[2])
    assert_untouched(site, site.later)
    assert_is_mended(site, result)


def press_ctrl_c_in(running, task):
    wait_until(lambda: f"{task}]" in running.log.read_text())
    running.signal_the_job(signal.SIGINT)
    return running.result(succeeds=False)


def test_ctrl_c_while_the_locks_are_taken(site):
    result = press_ctrl_c_in(site.start(), "Take the lock")
    assert result.report["outcome"] == "refused" and result.says("The run was interrupted.")
    assert_untouched(site, site.hosts)
    assert_ends_well(site, result)


def test_ctrl_c_while_the_locks_are_released(site):
    site.shell(site.canary, "touch /srv/faults/fail-2")
    assert_ends_well(site, press_ctrl_c_in(site.start(), "Release the lock"))


def test_a_worker_is_killed(site):
    running, _ = hold_both(site)
    wait_until(lambda: time.sleep(0.4) or STEPS[2] in site.look(site.hosts[2])["begun"])
    for worker in running.workers:
        os.kill(worker, signal.SIGKILL)
    result = running.result(succeeds=False)
    assert result.report["outcome"] == "failed"
    assert_untouched(site, site.hosts[3:])
    assert_is_mended(site, result)


def test_the_working_directory_is_deleted(site):
    (here := site.folder / "here").mkdir()
    running = hold(site, site.canary, 1, how={"cwd": here})
    here.rmdir()
    site.shell(site.canary, "rm /srv/faults/*")
    result = running.result(succeeds=True)
    assert set(result.states.values()) == {"done"}
    assert_true(site, result)


def test_the_temporary_folder_fills(site):
    (small := site.folder / "small").mkdir()
    run("mount", "-t", "tmpfs", "-o", "size=8m", "none", small)
    try:
        running = hold(site, site.canary, 1, how={"environment": {"ANSIBLE_LOCAL_TEMP": str(small)}})
        space = os.statvfs(small)
        (small / "filler").write_bytes(bytes(space.f_bavail * space.f_frsize))
        site.shell(site.canary, "rm /srv/faults/*")
        succeeded = running.process.wait(timeout=1200) == 0
    finally:
        run("umount", "--lazy", small)
    result = running.result(succeeds=succeeded)
    assert succeeded == (set(result.states.values()) == {"done"}) and site.locked() == []
    assert_true(site, result)
    if not succeeded:
        assert_is_mended(site, result)


def test_the_link_drops_for_some_seconds(site):
    running = hold(site, site.canary, 2, upstep_reconnect_timeout=120)
    site.shell(
        site.canary, "systemctl stop ssh; pkill -KILL sshd; rm /srv/faults/*; sleep 8; systemctl start ssh"
    )
    result = running.result(succeeds=False)
    entry = result.hosts[site.canary]
    assert (entry["state"], entry["task"]) == ("failed", "Install") and "link to it was lost" in entry[
        "message"
    ]
    assert_ends_well(site, result)
