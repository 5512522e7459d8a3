import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._views.report_page import (
    Axis,
    duration,
    report_page,
)
from support.reports import START, host, report


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0.04, "0 s"), (7.26, "7.3 s"), (59.6, "1 min 00 s"), (3599.7, "1 h 00 min"), (90000, "25 h 00 min")],
)
def test_durations(seconds, text):
    assert duration(seconds) == text


def test_the_axis_is_linear_and_has_round_times():
    axis = Axis([(START, START + 400), (START + 450, START + 1200)])
    assert [axis.at(START + seconds) for seconds in (0, 300, 1200)] == [0, 25, 100]
    assert axis.ticks()[:2] == [(0, "00:00"), (25, "00:05")]


def test_a_night_between_two_runs_does_not_squeeze_them():
    axis = Axis([(START, START + 600), (START + 40_000, START + 40_600)])
    assert axis.at(START + 600) > 40 and axis.at(START + 40_000) < 60
    assert axis.ticks()[-1][1].startswith("11:")


def test_a_refused_run_with_no_hosts_has_a_page():
    page = report_page(report([], outcome="refused", message="No host matches.", digest="", ended=None))
    assert "No host matches." in page and "Timeline" not in page


def test_a_step_that_took_no_time_is_drawn():
    steps = [{"id": "upgrade_tasks step 1", "started": START, "ended": START}]
    assert 'title="upgrade_tasks step 1: 0 s"' in report_page(report([host("a", state="done", steps=steps)]))


def test_what_was_left_out_and_what_never_ran_are_named():
    skipped = [{"stage": "upgrade_tasks step 1", "name": "<ceph>", "reason": "by hand"}]
    page = report_page(report([host(name, state="done", skipped=skipped) for name in "ab"], left_out=["c"]))
    assert "not looked at: c</p>" in page and "&lt;ceph&gt;</strong> (by hand), on a, b</p>" in page
