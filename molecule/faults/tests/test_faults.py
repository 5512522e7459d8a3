"""After each fault: no further batch has started, the report is true, and a rerun ends as a clean run."""

import random
import time

import pytest
from support.faults import BATCHES, HOSTS, STEPS, TEMPLATE, command, look, shell, wait_until

short = pytest.mark.short
CLEAN = ("was active 2.0", "active inactive", "journal-upgrade.json")
VICTIM = BATCHES[1][0]
TASKS_OF_A_RUN = range(6, 126)


def assert_untouched(hosts):
    assert not any(look(host)["begun"] or look(host)["left_stopped"] for host in hosts)


def finished_steps(entry):
    return [step["id"] for step in entry["steps"] if step["id"] in STEPS]


def assert_true(result):
    for host in HOSTS:
        entry, real = result.hosts[host], look(host)
        finished = finished_steps(entry)
        assert real["begun"] in (finished, [*finished, entry["failed_step"]]), entry
        assert entry["left_stopped"] == real["left_stopped"], entry
        assert (entry["state"] == "done") == (real["state"] == CLEAN), entry


def assert_resumes(start, result, argv=None):
    before = {host: look(host)["begun"] for host in HOSTS}
    for host in HOSTS:
        shell(host, "rm -f /srv/faults/*")
    resumed = start(argv or result.report["resume"]).result(succeeds=True)
    for host in HOSTS:
        entry, real = result.hosts[host], look(host)
        assert real["begun"] == before[host] + STEPS[len(finished_steps(entry)) :]
        assert real["state"] == CLEAN
        if entry["failed_step"]:
            assert f"in '{entry['failed_step']}', which runs again" in resumed.output


def status(start):
    return start(command("status")).result(succeeds=True)


def hold(start, host, step):
    """A run that has reached the middle of that step on that host, and waits there."""
    shell(host, f"touch /srv/faults/hold-{step}")
    running = start(command())
    wait_until(lambda: time.sleep(0.3) or STEPS[step] in look(host)["begun"])
    return running


def test_a_clean_run_is_the_measure_and_a_second_one_does_nothing(start):
    running = start(command())
    assert running.result(succeeds=True).batches == BATCHES
    assert 0 < running.tasks_begun - TASKS_OF_A_RUN.stop < 15, "the kills below must span the run"
    activations = [shell(host, "systemctl show -p InvocationID widgetd") for host in HOSTS]
    again = start(command()).result(succeeds=True)
    assert again.output.count("changed=0") == again.output.count("changed=")
    assert [shell(host, "systemctl show -p InvocationID widgetd") for host in HOSTS] == activations
    assert all(look(host) == {"begun": STEPS, "left_stopped": [], "state": CLEAN} for host in HOSTS)


@pytest.mark.parametrize(("step", "task"), [(0, "Probe"), (1, "Settle"), (2, "Install"), (3, "Configure")])
def test_a_task_fails(start, step, task):
    shell(VICTIM, f"touch /srv/faults/fail-{step}")
    result = start(command()).result(succeeds=False)
    line = TEMPLATE.read_text().splitlines().index(f"        - name: {task}") + 1
    entry = result.hosts[VICTIM]
    assert (entry["state"], entry["failed_step"], entry["task"]) == ("failed", STEPS[step], task)
    assert entry["origin"].endswith(f"widget.yaml:{line}")
    assert (entry["downtime_seconds"] > 0) == (step > 0)
    assert_untouched(BATCHES[2])
    assert_true(result)
    assert_resumes(start, result)


@short
def test_a_unit_starts_and_then_dies(start):
    canary = HOSTS[0]
    shell(canary, "touch /srv/faults/die")
    result = start(command()).result(succeeds=False)
    assert (result.hosts[canary]["failed_step"], result.hosts[canary]["left_stopped"]) == (
        "health",
        ["widgetd"],
    )
    assert_untouched(HOSTS[1:])
    assert_true(result)
    assert_resumes(start, result)


@pytest.mark.parametrize(
    ("host", "state"), [pytest.param(VICTIM, "unreachable", marks=short), (HOSTS[0], "unconfirmed")]
)
def test_a_host_drops_off_in_the_middle_of_a_step(start, host, state):
    """Where it is the whole batch, Ansible ends the run unasked."""
    running = hold(start, host, 2)
    shell(host, "systemctl stop ssh; pkill -KILL sshd; pkill -KILL -f '^sh /srv/step'")
    result = running.result(succeeds=False)
    assert result.states[host] == state
    assert_untouched(BATCHES[2] if host == VICTIM else HOSTS[1:])
    shell(host, "systemctl start ssh")
    settled = status(start)
    assert (settled.states[host], settled.hosts[host]["failed_step"]) == ("interrupted", STEPS[2])
    assert_true(settled)
    assert_resumes(start, settled)


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=[short] * (seed == 3)) for seed in range(10)])
def test_ansible_playbook_is_killed(start, seed):
    chance, span = random.Random(seed), len(TASKS_OF_A_RUN) // 10
    moment = TASKS_OF_A_RUN[seed * span + chance.randrange(span)]
    running = start(command())
    wait_until(lambda: running.tasks_begun >= moment)
    time.sleep(chance.uniform(0, 0.2))
    running.kill()
    announced = [host for batch in running.result(succeeds=False).batches for host in batch]
    assert_untouched(set(HOSTS) - set(announced))
    settled = status(start)
    assert_true(settled)
    assert_resumes(start, settled)


def test_a_second_run_at_the_same_time_is_refused(start):
    first = hold(start, HOSTS[0], 1)
    second = start(command(), folder="second").result(succeeds=False)
    assert second.report["outcome"] == "refused"
    assert second.says(f"process {first.process.pid} since 20")
    assert status(start).states[HOSTS[0]] == "running"
    assert_untouched(HOSTS[1:])
    shell(HOSTS[0], "rm /srv/faults/*")
    first.result(succeeds=True)
    assert all(look(host) == {"begun": STEPS, "left_stopped": [], "state": CLEAN} for host in HOSTS)


FILL = "cat /dev/zero >/var/lib/upstep/filler || true"


def test_a_state_folder_is_full_from_the_start(start):
    shell(VICTIM, FILL)
    result = start(command()).result(succeeds=False)
    assert result.report["outcome"] == "refused"
    assert "is full" in result.hosts[VICTIM]["message"]
    assert_untouched(HOSTS)
    shell(VICTIM, "rm /var/lib/upstep/filler")
    assert_resumes(start, result)


def test_a_step_fills_the_state_folder(start):
    running = hold(start, VICTIM, 2)
    shell(VICTIM, f"{FILL}; rm /srv/faults/*")
    result = running.result(succeeds=False)
    assert "is full" in result.hosts[VICTIM]["message"]
    assert finished_steps(result.hosts[VICTIM]) == STEPS[:3]
    assert_untouched(BATCHES[2])
    assert_true(result)
    shell(VICTIM, "rm /var/lib/upstep/filler")
    assert_resumes(start, result)


def test_a_journal_is_damaged(start):
    shell(VICTIM, "touch /srv/faults/fail-2")
    failed = start(command()).result(succeeds=False)
    journal = "/var/lib/upstep/journal-upgrade.json"
    shell(VICTIM, f"cp {journal} /srv/backup; truncate --size 200 {journal}")
    before = [look(host) for host in HOSTS]
    assert start(command()).result(succeeds=False).says(f"{journal} is damaged")
    assert status(start).states[VICTIM] == "damaged"
    assert [look(host) for host in HOSTS] == before
    shell(VICTIM, f"cp /srv/backup {journal}")
    assert_resumes(start, failed)
