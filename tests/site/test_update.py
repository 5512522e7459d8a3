"""Two months of a site's updates. The tests are one story, and run in this order on the same hosts."""

import shlex

import pytest
from support.shared import needs_shared
from support.site_lab import EVERYTHING, RUNNING, TRIPLEO, assert_runs, by_name, states

pytestmark = [pytest.mark.long, needs_shared]

FAULT, FAILED_STAGE = "/etc/lab-fail-step-3", "common_deploy_steps_tasks step 3"
A_MONTHS_WORK = ["update 1", "host-prep", *(f"deploy {step}" for step in range(1, 6)), "post-update 1"]
A_MONTHS_FILES = {
    "/etc/puppet/hieradata/service_configs.json",
    *(
        f"/var/lib/config-data/{folder}lab_web{name}"
        for folder in ("", "puppet-generated/")
        for name in (".md5sum", "/etc/lab-web/month")
    ),
}


def logged(site, host):
    return site.lab.shell(host, "touch -a /var/log/lab-web && cat /var/log/lab-web").splitlines()


def work_of(site, host, *months):
    whole = ["container_image_prepare", "ovn", *A_MONTHS_WORK, "online_upgrade"]
    parts = whole if host == site.controller else A_MONTHS_WORK
    return [f"{month} {part}" for month in months for part in parts]


@pytest.fixture(scope="module")
def first_month(site):
    return site.prepare(1)


@pytest.fixture(scope="module")
def second_month(site):
    return site.prepare(2)


@pytest.fixture(scope="module")
def failed_run(site, first_month):
    for host in site.lab.hosts:
        assert_runs(site, host, 0)
    site.lab.shell(site.controller, f"touch {FAULT}")
    return site.update(first_month, playbook="minor_update")


def test_the_published_tripleo_ansible_is_refused_where_it_would_break_the_host(site, first_month):
    if site.core == "oldest":
        pytest.skip("it works on this core, where the other tests use it")
    before = site.on_each_host(EVERYTHING)

    done, _ = site.update(first_month, mended=False)

    assert done.returncode != 0
    assert "package.py cannot be loaded: No module named 'imp'" in done.stdout
    assert "container_systemd.py writes unit files" in done.stdout
    assert site.on_each_host(EVERYTHING) == before


def test_a_puppet_failure_in_a_deploy_step_stops_the_update_there(site, failed_run):
    done, report = failed_run

    assert (report["outcome"], states(site, report)) == ("failed", ["failed", "untouched", "untouched"])
    assert done.returncode != 0
    failed = by_name(report)[site.controller]
    assert failed["failed_step"] == FAILED_STAGE
    assert failed["task"] == "Wait for puppet host configuration to finish"
    assert "common_deploy_steps_tasks.yaml:" in failed["origin"]
    assert failed["left_stopped"] == ["tripleo_lab_web"]
    assert "upstep.openstack.minor_update" in report["resume"]
    assert logged(site, site.controller) == work_of(site, site.controller, 1)[:6]
    for host in site.computes:
        assert_runs(site, host, 0)
        assert logged(site, host) == []


def test_the_same_command_resumes_at_that_step_and_updates_every_host(site, first_month, failed_run):
    finished = by_name(failed_run[1])[site.controller]["steps"]
    site.lab.shell(site.controller, f"rm {FAULT}")

    done, report = site.update(first_month, playbook="minor_update")

    assert (done.returncode, report["outcome"], states(site, report)) == (0, "done", ["done"] * 3)
    stages = by_name(report)[site.controller]["steps"]
    assert stages[: len(finished)] == finished, "a finished stage has new times, so it ran again"
    assert stages[len(finished)]["id"] == FAILED_STAGE
    for host in site.lab.hosts:
        assert_runs(site, host, 1)
        assert logged(site, host) == work_of(site, host, 1)


def test_the_second_month_is_refused_under_the_default_id(site, second_month):
    before = site.on_each_host(EVERYTHING)

    done, report = site.update(second_month)

    assert report["outcome"] == "refused"
    assert done.returncode != 0
    assert "upstep_id" in report["message"]
    assert site.on_each_host(EVERYTHING) == before


def test_the_second_month_runs_from_the_site_file_past_a_stop_and_a_failure(site, second_month):
    tripleo = TRIPLEO / ("mended" if site.core == "newest" else "published")
    init, _ = site.upstep(
        "init", "--config-dir", second_month, "--id", "month-2", "--tripleo-ansible", tripleo
    )
    assert (init.returncode, "missing" in init.stdout) == (0, False)
    plan, _ = site.upstep("plan")
    assert plan.returncode == 0 and "4. Run the online data migrations" in plan.stdout
    first = site.computes[0]
    site.lab.shell(first, "touch /run/lab-fault")

    done, stopped = site.upstep("run", "minor_update", "--stop-after", "canary")
    assert (stopped["outcome"], states(site, stopped)) == ("stopped", ["done", "untouched", "untouched"])
    assert done.returncode != 0
    done, failed = site.upstep(*shlex.split(stopped["resume"])[1:])
    assert states(site, failed) == ["already-done", "failed", "untouched"]
    assert len(done.stdout.splitlines()) <= 40
    site.lab.shell(first, "sed -i '$d' /var/log/lab-web")  # The failed step runs again.
    way_past = shlex.split(done.stdout.splitlines()[-1].partition("add: ")[2])
    done, report = site.upstep(*shlex.split(failed["resume"])[1:], *way_past)
    site.lab.shell(first, "rm /run/lab-fault")

    assert (done.returncode, report["outcome"]) == (0, "done")
    assert states(site, report) == ["already-done", "done", "done"]
    assert [skip["name"] for skip in by_name(report)[first]["skipped"]] == ["Check for a fault"]
    for host in site.lab.hosts:
        assert_runs(site, host, 2)
        assert logged(site, host) == work_of(site, host, 1, 2)
        changes = by_name(report)[host]["changes"]
        assert changes["packages"] == [{"name": "lab-web.noarch", "before": "1-1", "after": "2-1"}]
        assert [(it["name"], it["after"].split()[0]) for it in changes["images"]] == [
            ("container-puppet-lab_web", "127.0.0.1:8787/config:2"),
            ("lab_web", "127.0.0.1:8787/web:2"),
        ]
        assert {it["name"] for it in changes["files"]} == A_MONTHS_FILES
        assert not any(changes[kind] for kind in ("units", "containers", "ports", "kernel"))
        said = site.lab.shell(host, "journalctl --quiet -o cat -t upstep").splitlines()
        assert [line.partition(", by ")[0] for line in said[-2:]] == [
            f"update 'month-2' {'resumed' if host == first else 'started'}",
            "update 'month-2' ended: done",
        ]


@pytest.mark.parametrize(
    ("month", "fault", "named", "logged_line"),
    [
        (3, "loops", "lab_web", "The server has lost a library."),
        (4, "sickens", "container lab_web is unhealthy", "The server has no pages."),
        (5, "dies", "unit lab-agent has failed", "The agent has lost a library."),
    ],
)
def test_a_bad_update_stops_at_the_canary(site, month, fault, named, logged_line):
    """Each is the next try after the one before, and is still held to what ran before the first."""
    if site.core != "oldest":
        pytest.skip("the gate is the same on every core")
    canary, other = site.computes
    before = site.lab.shell(other, RUNNING)
    again = {"upstep_start_over": True} if month > 3 else {}

    done, report = site.update(
        site.prepare(month, fault), "--limit", "Compute", upstep_id=f"month-{month}", **again
    )

    hosts = by_name(report)
    assert done.returncode != 0
    assert (hosts[canary]["failed_step"], hosts[other]["state"]) == ("health", "untouched")
    assert named in hosts[canary]["message"].splitlines()[0]
    assert logged_line in hosts[canary]["message"]
    assert site.lab.shell(other, RUNNING) == before
