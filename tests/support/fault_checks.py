"""What must hold after any fault, and how to bring a run to the place for one."""

import time

from support.faults import STEPS, wait_until

STATE_FILES = "history.jsonl journal-upgrade.json snapshot-upgrade.first snapshot-upgrade.last"
CLEAN = ("was active 2.0", "active inactive", STATE_FILES)


def quick(core, mode):
    def mark(test):
        test.quick = core, mode
        return test

    return mark


def assert_untouched(site, hosts):
    assert not any(real["begun"] or real["left_stopped"] for real in map(site.look, hosts))


def finished_steps(entry):
    return [step["id"] for step in entry["steps"] if step["id"] in STEPS]


def assert_true(site, result):
    for host in site.hosts:
        entry, real = result.hosts[host], site.look(host)
        finished = finished_steps(entry)
        assert real["begun"] in (finished, [*finished, entry["failed_step"]]), entry
        assert entry["left_stopped"] == real["left_stopped"], entry
        assert (entry["state"] == "done") == (real["state"] == CLEAN), entry


def assert_resumes(site, result):
    before = {host: site.look(host)["begun"] for host in site.hosts}
    for host in site.hosts:
        site.shell(host, "rm -f /srv/faults/*")
    resumed = site.start(command=result.report["resume"]).result(succeeds=True)
    for host in site.hosts:
        entry, real = result.hosts[host], site.look(host)
        assert real["begun"] == before[host] + STEPS[len(finished_steps(entry)) :]
        assert real["state"] == CLEAN
        if entry["failed_step"]:
            assert f"in '{entry['failed_step']}', which runs again" in resumed.output


def assert_ends_well(site, result):
    """As every run must that was not killed."""
    assert result.says("To resume:") and site.locked() == []
    assert_true(site, result)
    assert_resumes(site, result)


def status(site):
    return site.start("status").result(succeeds=True)


def hold(site, host, step, **variables):
    """A run that has reached the middle of that step on that host, and waits there."""
    site.shell(host, f"touch /srv/faults/hold-{step}")
    running = site.start(**variables)
    wait_until(lambda: time.sleep(0.4) or STEPS[step] in site.look(host)["begun"])
    return running


def assert_stops_after_the_victim(site, running, reason):
    site.shell(site.victim, "rm /srv/faults/*")
    result = running.result(succeeds=False)
    assert (result.report["outcome"], result.states[site.victim]) == ("stopped", "done")
    assert reason in result.report["message"] and set(result.states.values()) == {"done", "untouched"}
    assert_untouched(site, site.hosts[3:])
    return result


def hold_both(site, **variables):
    """The victim and its peer, so that no place in a window comes free."""
    site.shell(site.hosts[2], "touch /srv/faults/hold-2")
    return hold(site, site.victim, 2, **variables), lambda: site.shell(site.hosts[2], "rm /srv/faults/*")
