"""The templates of ../shared/cases whose right behaviour shows only in a run. They run in containers."""

import json
import re

import pytest
from support.containers import containers
from support.fleet import Result
from support.shared import SHARED, needs_shared

pytestmark = needs_shared
UNITS = ["widgetd", "openstack-nova-compute"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    options = {"lab_connection": "ssh", "lab_units": UNITS, "upstep_gather_subset": "min"}
    with containers(tmp_path_factory.mktemp("cases"), count=2, **options) as lab:
        yield lab


@pytest.fixture
def run(lab, request, tmp_path):
    """On the first host only, unless told otherwise. Each test has its own journals and scratch folder."""
    scratch, report = f"/srv/{request.node.name}", tmp_path / "report.json"
    for host in lab.hosts:
        lab.shell(host, f"mkdir '{scratch}'")

    def run(case, *options, succeeds=True, everywhere=False, playbook="upgrade", **variables):
        variables = {
            "upstep_services": [str(SHARED / "cases" / f"{case}.yaml")],
            "upstep_hosts": "all" if everywhere else lab.hosts[0],
            "upstep_state_dir": f"{scratch}/state",
            "upstep_report": str(report),
            "scratch": scratch,
            **variables,
        }
        done = lab.playbook(f"upstep.openstack.{playbook}", *options, variables=variables, check=False)
        assert (done.returncode == 0) == succeeds, done.stdout
        return Result(done.returncode, done.stdout, json.loads(report.read_text()))

    run.shell = lambda script, host=lab.hosts[0]: lab.shell(host, f"cd '{scratch}'; {script}")
    return run


def messages(result):
    return re.findall(r'"msg": "(\w+)"', result.output)


@pytest.mark.parametrize(
    ("case", "options", "printed"),
    [
        ("comma_tags", ["--skip-tags", "validation"], ["e", "d", "e", "e", "d", "e", "e", "e"]),
        ("step_out_of_range", [], ["halt", "resume", "late"]),
        ("register_other_step", [], ["used"]),
        ("string_truthy_when", [], ["acted"]),
        ("legacy_syntax", [], ["a"]),
    ],
)
def test_what_runs(run, case, options, printed):
    assert messages(run(case, *options)) == printed


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("unknown_module", "unknown_module.yaml:10"),
        ("undefined_fact", "The variable widget_secure is missing"),
        ("pin_empty", "which means no cap"),
    ],
)
def test_what_is_refused_before_any_host_changes(run, case, cause):
    assert run(case, everywhere=True, succeeds=False).says(cause)
    assert run.shell("ls -A") == ""


def test_an_empty_pin_runs_once_accepted(run):
    run("pin_empty", everywhere=True, upstep_accept="pin-empty", upstep_canary=2)
    assert "[upgrade_levels]" in run.shell("cat nova.conf")


def test_a_resumed_run_repeats_neither_the_check_nor_the_append(run):
    # A folder in the file's place fails step 3, after step 1 has made the check of step 0 false.
    run.shell("mkdir widget.conf")
    run("rerun_after_stop", succeeds=False)
    run.shell("rmdir widget.conf")
    run("rerun_after_stop")
    run("rerun_after_stop")
    assert run.shell("cat widget.conf") == "extra"


def test_a_failure_after_a_stop_is_reported_and_ends_the_run(run, lab):
    first, second = lab.hosts
    result = run("stop_without_start", everywhere=True, succeeds=False)
    entry = result.hosts[first]
    assert (entry["failed_step"], entry["task"]) == ("upgrade_tasks step 3", "break")
    assert entry["left_stopped"] == ["widgetd"]
    assert result.states[second] == "untouched"
    assert lab.shell(second, "systemctl is-active widgetd") == "active"


def test_finalize_lifts_a_pin_that_the_template_leaves(run):
    run("pin_never_removed")
    assert "compute = queens" in run.shell("cat nova.conf")
    run("pin_never_removed", playbook="finalize", upstep_health_settle=0)
    assert "queens" not in run.shell("cat nova.conf")
