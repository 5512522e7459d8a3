import json

import pytest
from support.cli import refusal, upstep
from support.reports import host, report


def test_a_running_report_gets_a_page(tmp_path):
    path = tmp_path / "report.json"
    path.write_text(json.dumps(report([host("a", state="running", batch=1)], outcome="running", ended=None)))
    done = upstep("report", path)
    assert done.returncode == 0 and "<title>Major upgrade autumn: running</title>" in done.stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"version": 1, "workflows": []}, "this is not a report"),
        (report([], version=2), "has version 2"),
        (report([host("a", steps=[{"id": "drain", "ended": 0}])]), "hosts.0.steps.0.started is missing"),
        (report([], started=1e30), "out of range"),
    ],
)
def test_what_is_no_report_is_refused(tmp_path, content, cause):
    (tmp_path / "report.json").write_text(json.dumps(content))
    assert cause in refusal("report", tmp_path / "report.json")
