"""After each fault: no further host has started, the report is true, and a rerun ends as a clean run."""

import json
import random
import signal
import time
from datetime import datetime, timezone

import pytest
from support.fault_checks import (
    CLEAN,
    assert_ends_well,
    assert_resumes,
    assert_stops_after_the_victim,
    assert_true,
    assert_untouched,
    finished_steps,
    hold,
    hold_both,
    quick,
    status,
)
from support.faults import STEPS, TEMPLATE, wait_until

TASKS_OF_A_RUN = range(6, 111)
FILL = "cat /dev/zero >/var/lib/upstep/filler || true"


def test_a_clean_run_is_the_measure_and_a_second_one_does_nothing(site):
    running, hosts = site.start(), site.hosts
    rest = [hosts[1:3], hosts[3:]] if site.mode == "batch" else [hosts[1:]]
    assert running.result(succeeds=True).batches == [hosts[:1], *rest]
    assert 0 < running.tasks_ended - TASKS_OF_A_RUN.stop < 15, "the kills below must span the run"
    activations = [site.shell(host, "systemctl show -p InvocationID widgetd") for host in hosts]
    again = site.start().result(succeeds=True)
    assert again.output.count("changed=0") == again.output.count("changed=")
    assert [site.shell(host, "systemctl show -p InvocationID widgetd") for host in hosts] == activations
    assert all(site.look(host) == {"begun": STEPS, "left_stopped": [], "state": CLEAN} for host in hosts)


@pytest.mark.parametrize(("step", "task"), [(0, "Probe"), (1, "Settle"), (2, "Install"), (3, "Configure")])
def test_a_task_fails(site, step, task):
    site.shell(site.victim, f"touch /srv/faults/fail-{step}")
    result = site.start().result(succeeds=False)
    line = TEMPLATE.read_text().splitlines().index(f"        - name: {task}") + 1
    entry = result.hosts[site.victim]
    assert (entry["state"], entry["failed_step"], entry["task"]) == ("failed", STEPS[step], task)
    assert entry["origin"].endswith(f"widget.yaml:{line}")
    assert (entry["downtime_seconds"] > 0) == (step > 0)
    assert_untouched(site, site.hosts[3:])
    assert_ends_well(site, result)


@quick("oldest", "batch")
def test_a_unit_starts_and_then_dies(site):
    site.shell(site.canary, "touch /srv/faults/die")
    result = site.start().result(succeeds=False)
    entry = result.hosts[site.canary]
    assert (entry["failed_step"], entry["left_stopped"]) == ("health", ["widgetd"])
    assert_untouched(site, site.hosts[1:])
    assert_ends_well(site, result)


def drop_off(site, host, later):
    running = hold(site, host, 2)
    site.shell(host, "systemctl stop ssh; pkill -KILL sshd; pkill -KILL -f '^sh /srv/step'")
    result = running.result(succeeds=False)
    assert (result.report["outcome"], result.states[host]) == ("failed", "unreachable")
    assert result.says(f"unreachable in '{STEPS[2]}', at 'Install'", "left stopped: widgetd")
    assert site.locked() == [host] and "take_over" not in result.report["resume"]
    assert_untouched(site, later)
    site.shell(host, "systemctl start ssh")
    settled = status(site)
    assert (settled.states[host], settled.hosts[host]["failed_step"]) == ("interrupted", STEPS[2])
    assert_true(site, settled)
    assert_resumes(site, settled)


@quick("newest", "window")
def test_a_host_drops_off_in_the_middle_of_a_step(site):
    drop_off(site, site.victim, site.later)


def test_a_whole_batch_drops_off(site):
    drop_off(site, site.canary, site.hosts[1:])


def kill(site, fifth):
    """At a moment in that fifth of the run, which is another in each setting."""
    chance, span = random.Random(f"{site.core} {site.mode} {fifth}"), len(TASKS_OF_A_RUN) // 5
    moment = TASKS_OF_A_RUN[fifth * span + chance.randrange(span)]
    running = site.start()
    wait_until(lambda: running.tasks_ended >= moment)
    time.sleep(chance.uniform(0, 0.2))
    running.kill()
    last = running.result(succeeds=False)
    assert_untouched(site, [host for host, state in last.states.items() if state == "untouched"])
    settled = status(site)
    assert "take_over" not in settled.report["resume"]
    assert settled.report["outcome"] != "running" and settled.says("That run is dead") == bool(site.locked())
    assert_true(site, settled)
    assert_resumes(site, settled)


@pytest.mark.parametrize("fifth", [0, 2, 3, 4])
def test_ansible_playbook_is_killed(site, fifth):
    kill(site, fifth)


@quick("oldest", "window")
def test_ansible_playbook_is_killed_during_the_canary(site):
    kill(site, 1)


def test_ansible_playbook_is_told_to_end(site):
    # A peer that had got past its restart would look finished, and not be.
    running, _ = hold_both(site)
    running.process.send_signal(signal.SIGTERM if site.mode == "batch" else signal.SIGINT)
    result = running.result(succeeds=False)
    assert (result.states[site.victim], result.hosts[site.victim]["failed_step"]) == ("interrupted", STEPS[2])
    assert_untouched(site, site.later)
    assert site.locked() == [] and "take_over" not in result.report["resume"]
    # The victim's peer may have been in a task that has ended since.
    settled = status(site)
    assert_true(site, settled)
    assert_resumes(site, settled)


def test_a_second_run_at_the_same_time_is_refused(site):
    first = hold(site, site.canary, 1)
    second = site.start(folder="second", upstep_report=str(first.report)).result(succeeds=False)
    assert json.loads(first.report.read_text())["outcome"] == "running"
    assert json.loads(first.report.with_stem("upstep-report-refused").read_text())["outcome"] == "refused"
    assert second.says(f"process {first.process.pid} since 20")
    seen = site.start("status", folder="second").result(succeeds=True)
    assert seen.states[site.canary] == "running" and seen.says("That run is alive")
    assert_untouched(site, site.hosts[1:])
    site.shell(site.canary, "rm /srv/faults/*")
    first.result(succeeds=True)
    assert all(site.look(host) == {"begun": STEPS, "left_stopped": [], "state": CLEAN} for host in site.hosts)


def test_a_stop_file(site):
    stop = site.folder / "stop"
    running, let_the_peer_go = hold_both(site, upstep_stop_file=str(stop))
    stop.touch()
    let_the_peer_go()
    result = assert_stops_after_the_victim(site, running, "Remove that file")
    stop.unlink()
    assert_ends_well(site, result)


def test_a_stop_from_another_job(site):
    running, let_the_peer_go = hold_both(site)
    site.start("stop", folder="second", awx_job_id=7, awx_user_name="ops").result(succeeds=True)
    let_the_peer_go()
    assert_ends_well(site, assert_stops_after_the_victim(site, running, "by ops in AWX job 7"))
    assert site.start("stop", folder="second").result(succeeds=False).says("No run holds any of these hosts")


def test_a_deadline(site):
    """On the canary, so that only its start need come before the deadline."""
    deadline = time.time() + 45
    running = hold(
        site, site.canary, 1, upstep_deadline=datetime.fromtimestamp(deadline, timezone.utc).isoformat()
    )
    wait_until(lambda: time.time() > deadline)
    site.shell(site.canary, "rm /srv/faults/*")
    result = running.result(succeeds=False)
    assert (result.report["outcome"], result.states[site.canary]) == ("stopped", "done")
    assert_untouched(site, site.hosts[1:])
    assert_ends_well(site, result)


def test_a_task_hangs(site):
    site.shell(site.victim, "touch /srv/faults/hold-2")
    result = site.start(upstep_task_timeout=15).result(succeeds=False)
    entry = result.hosts[site.victim]
    assert (entry["state"], entry["failed_step"], entry["task"]) == ("failed", STEPS[2], "Install")
    assert "15" in entry["message"] and entry["left_stopped"] == ["widgetd"]
    too_soon = site.start(folder="second").result(succeeds=False)
    assert too_soon.says("A command of an earlier run is still running here")
    assert site.look(site.victim)["begun"].count(STEPS[2]) == 1
    assert_ends_well(site, result)


def test_a_state_folder_is_full_from_the_start(site):
    site.shell(site.victim, FILL)
    result = site.start().result(succeeds=False)
    assert result.report["outcome"] == "refused"
    assert "is full" in result.hosts[site.victim]["message"]
    assert_untouched(site, site.hosts)
    site.shell(site.victim, "rm /var/lib/upstep/filler")
    assert_ends_well(site, result)


def test_a_step_fills_the_state_folder(site):
    running = hold(site, site.victim, 2)
    site.shell(site.victim, f"{FILL}; rm /srv/faults/*")
    result = running.result(succeeds=False)
    assert "is full" in result.hosts[site.victim]["message"]
    assert finished_steps(result.hosts[site.victim]) == STEPS[:3]
    assert_untouched(site, site.later)
    assert_true(site, result)
    site.shell(site.victim, "rm /var/lib/upstep/filler")
    assert_resumes(site, result)


def test_a_journal_is_damaged(site):
    site.shell(site.victim, "touch /srv/faults/fail-2")
    failed = site.start().result(succeeds=False)
    journal = "/var/lib/upstep/journal-upgrade.json"
    site.shell(site.victim, f"cp {journal} /srv/backup; truncate --size 200 {journal}")
    before = [site.look(host) for host in site.hosts]
    assert site.start().result(succeeds=False).says(f"{journal} is damaged")
    assert status(site).states[site.victim] == "damaged"
    assert [site.look(host) for host in site.hosts] == before
    site.shell(site.victim, f"cp /srv/backup {journal}")
    assert_resumes(site, failed)
