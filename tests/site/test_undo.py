"""A bad second month is undone, with real dnf, podman and Puppet. The tests are one story."""

import shlex

import pytest
from support.faults import wait_until
from support.shared import needs_shared
from support.site_lab import EVERYTHING, TRIPLEO, assert_runs, by_name, deployed, states

pytestmark = [pytest.mark.long, needs_shared]
KEEP_OLD_PACKAGES = "cp /srv/1/noarch/*.rpm /srv/2/noarch; rm -r /srv/2/repodata; createrepo_c -q /srv/2"
FAULT = "/etc/lab-fail-step-3"
ONLY_THE_CANARY = ["done", "untouched", "untouched"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with deployed("oldest", tmp_path_factory.mktemp("undo")) as site:
        yield site


@pytest.fixture(scope="module")
def months(site):
    """Only the controller, which is the canary, needs to be in month one."""
    first = site.prepare(1)
    assert site.update(first, "--limit", "Controller", upstep_id="one")[0].returncode == 0
    return first, site.prepare(2, "loops")


def undo(site, months, **variables):
    given = {"upstep_id": "two", "upstep_previous_config_dir": str(months[0]), **variables}
    return site.update(months[1], playbook="undo", **given)


def test_the_gate_stops_at_the_canary_and_undo_brings_back_month_one(site, months):
    canary = site.controller
    site.upstep("init", "--config-dir", months[1], "--id", "two", "--tripleo-ansible", TRIPLEO / "published")
    done, failed = site.upstep("run", "update")
    assert states(site, failed) == ["failed", "untouched", "untouched"]
    assert by_name(failed)[canary]["failed_step"] == "health" and "To be able to undo" in done.stdout
    assert "web:1" not in site.lab.shell(canary, "podman images --format '{{.Names}}'"), "it was not pruned"
    command = shlex.split(failed["undo"].replace("DIR", str(months[0])))[1:]

    done, refused = site.upstep(*command)
    assert refused["outcome"] == "refused" and "lab-web-1-1.noarch" in refused["message"]
    assert site.lab.shell(canary, "rpm -q lab-web") == "lab-web-2-1.noarch"
    site.on_each_host(KEEP_OLD_PACKAGES)
    done, report = site.upstep(*command)

    assert (done.returncode, states(site, report)) == (0, ONLY_THE_CANARY)
    assert "Will put back these packages: lab-web 2-1 to 1-1." in done.stdout
    assert_runs(site, canary, 1)
    assert f"Undone on {canary}: nothing differs" in done.stdout
    assert "behind: lacks update 'two'" in site.upstep("status")[0].stdout


def test_a_host_that_failed_half_way_goes_back_though_the_undo_is_killed(site, months):
    canary = site.controller
    site.lab.shell(canary, f"touch {FAULT}")
    _, failed = site.update(months[1], upstep_id="two")
    assert by_name(failed)[canary]["left_stopped"] == ["tripleo_lab_web"]
    site.lab.shell(canary, f"rm {FAULT}")

    before = site.lab.shell(canary, EVERYTHING)
    _, wrong = undo(site, months, upstep_previous_config_dir=str(months[1]))
    assert "It ran 127.0.0.1:8787/web:1 before the update" in wrong["message"]
    assert site.lab.shell(canary, EVERYTHING) == before

    running = site.start(months[1], "undo", upstep_id="two", upstep_previous_config_dir=str(months[0]))
    wait_until(lambda: "Put back the packages and the images" in running.log.read_text(), 300)
    wait_until(lambda: site.lab.shell(canary, "rpm -q lab-web") == "lab-web-1-1.noarch")
    running.kill()
    done, report = undo(site, months)

    assert (done.returncode, states(site, report)) == (0, ONLY_THE_CANARY)
    assert "interrupted in" in done.stdout
    assert f"This still differs from before the update: 1 file ({FAULT} removed)." in done.stdout
    assert_runs(site, canary, 1)


def test_the_mended_update_finishes_on_all_hosts(site, months):
    done, report = site.update(site.prepare(2), upstep_id="two")

    assert (done.returncode, states(site, report)) == (0, ["done"] * 3)
    for host in site.lab.hosts:
        assert_runs(site, host, 2)
