"""An upgrade from AWX. The tests share the hosts and run in order; `make test-awx` builds the image."""

import pytest

pytestmark = pytest.mark.long
CONTROLLERS = ["upstep-awx-controller-1", "upstep-awx-controller-2"]
CANARY, SOUND, BROKEN = "upstep-awx-canary", "upstep-awx-compute-1", "upstep-awx-compute-2"
EVERYONE = [*CONTROLLERS, CANARY, SOUND, BROKEN]
NAME = {"upstep_id": "to-rocky"}
PINNED = {"upstep_parameters": "UpgradeLevelNovaCompute=queens\n"}
ANSWERS = {**NAME, **PINNED, "upstep_batch": "50%", "upstep_max_failures": 0, "upstep_take_over": "false"}


def on_each(lab, script, hosts=EVERYONE):
    return [lab.shell(host, script) for host in hosts]


def pids(lab, hosts=EVERYONE):
    return on_each(lab, "systemctl show --value -p MainPID 'openstack-*' | grep . | sort", hosts)


def pins(lab, hosts=EVERYONE):
    return on_each(lab, "sed -n 's/^compute = //p' /etc/nova/nova.conf", hosts)


def failed(jobs):
    return [name for name, job in jobs.items() if not job.successful]


@pytest.fixture(scope="module")
def first_launch(awx, lab):
    lab.shell(BROKEN, "mv /etc/nova/nova.conf /etc/nova/away")
    return awx.launch_workflow(ANSWERS)


def test_a_sliced_job_refuses_to_break_lockstep(awx, lab):
    before = pids(lab)
    job = awx.launch("Upstep upgrade", ANSWERS, limit="control_plane", without=[CONTROLLERS[1], SOUND])
    assert not job.successful
    assert "set its slice count to 1" in job.output
    assert pids(lab) == before


def test_a_failed_cell_stops_the_workflow_before_finalize(first_launch, lab):
    assert failed(first_launch) == ["cell2"]
    assert set(first_launch) == {"plan", "control-plane", "canary", "cell1", "cell2"}
    assert "Stop nova-compute" in first_launch["plan"].output
    assert pins(lab, EVERYONE[:-1]) == ["queens"] * 4
    assert lab.shell(BROKEN, "systemctl show --value -p ActiveState openstack-nova-compute") == "inactive"


def test_each_job_hands_on_its_summary_with_the_approved_digest(first_launch):
    approved = first_launch["plan"].artifacts["upstep_approved_digest"]["upgrade"]
    summaries = {name: job.summary for name, job in first_launch.items() if name != "plan"}
    assert {summary["digest"] for summary in summaries.values()} == {approved}
    assert {name: summary["hosts"] for name, summary in summaries.items()} == {
        "control-plane": {"done": 2},
        "canary": {"done": 1},
        "cell1": {"already-done": 1, "done": 1},
        "cell2": {"failed": 1},
    }


def test_the_two_cells_ran_at_once(first_launch, folder):
    assert {path.name for path in folder.glob("meeting/met-*")} == {f"met-{SOUND}", f"met-{BROKEN}"}


def test_status_finds_the_failure_in_the_journals(first_launch, awx):
    job = awx.launch("Upstep status", NAME)
    assert job.summary["hosts"] == {"done": 4, "failed": 1}
    assert "left stopped: openstack-nova-compute" in job.output


def test_finalize_refuses_while_a_host_is_behind(first_launch, awx, lab):
    job = awx.launch("Upstep finalize", NAME)
    assert not job.successful
    assert f"{BROKEN} is not upgraded" in job.output
    assert pins(lab, EVERYONE[:-1]) == ["queens"] * 4


def test_a_job_refuses_a_template_that_changed_after_approval(first_launch, awx):
    template = awx.project / "tripleo-heat-templates/services/compute.yaml"
    approved = template.read_text()
    template.write_text(approved.replace("step|int == 3", "step|int == 4"))
    try:
        job = awx.launch("Upstep upgrade", ANSWERS, limit="cell2", inherited=first_launch["plan"].artifacts)
    finally:
        template.write_text(approved)
    assert not job.successful
    assert "is not the one that was approved" in job.output


def test_a_second_launch_resumes_the_failed_host_and_finalizes(first_launch, awx, lab):
    lab.shell(BROKEN, "mv /etc/nova/away /etc/nova/nova.conf")
    again = awx.launch_workflow(ANSWERS)
    assert not failed(again)
    assert "finalize" in again
    assert "Stop nova-compute" not in again["cell2"].output
    # Each host converged once, in the job that the workflow meant for it.
    jobs = [first_launch[name] for name in ("control-plane", "control-plane", "canary", "cell1")]
    assert on_each(lab, "cat /var/log/converged") == [str(job.id) for job in (*jobs, again["cell2"])]
    assert pins(lab) == [""] * 5
    assert on_each(lab, "systemctl is-active 'openstack-*' | xargs") == ["active active"] * 2 + ["active"] * 3


def test_a_minor_update_keeps_to_its_limit(awx, lab):
    before = pids(lab)
    job = awx.launch("Upstep update", {"upstep_id": "june", "upstep_batch": ""}, limit="canary")
    assert job.successful
    assert [host for host, old, new in zip(EVERYONE, before, pids(lab), strict=True) if old != new] == [
        CANARY
    ]


def test_a_deadline_that_has_passed_starts_no_host_and_prefetch_stops_none(awx, lab):
    before, name = pids(lab), {"upstep_id": "july", "upstep_config_dir": ""}
    fetched = awx.launch("Upstep prefetch", {**name, "upstep_workflow": "update"}, limit="canary")
    answers = {**name, "upstep_window": "2", "upstep_domain": "", "upstep_deadline": "2020-01-01T05:30Z"}
    late = awx.launch("Upstep update", answers, limit="cell1")
    assert (fetched.summary["outcome"], late.summary["outcome"], pids(lab)) == (
        "prefetched",
        "stopped",
        before,
    )


def test_the_stop_job_reaches_a_host_that_another_job_holds(awx, lab):
    lock = '{"version": 1, "token": "t", "holder": "another job", "since": "2027-01-01"}'
    lab.shell(CANARY, f"echo '{lock}' >/var/lib/upstep/lock")
    assert awx.launch("Upstep stop", {}, limit="cell1").successful
    assert on_each(lab, "ls /var/lib/upstep | grep -c stop || :", [CANARY, SOUND]) == ["1", "0"]
