"""Print the page of a run's report, such as one that is still running."""

from __future__ import annotations

import argparse

from ...module_utils._base.errors import Origin, UpstepError
from ...module_utils._rollout.report import REPORT_VERSION
from ...module_utils._views.report_page import Report, report_page
from .stored import read_stored

_FIX = "give the JSON file that a run or the playbook upstep.openstack.status wrote"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", metavar="REPORT.json")


def run(args: argparse.Namespace) -> int:
    report = read_stored(
        args.report, what="report", mark="outcome", version=REPORT_VERSION, shape=Report, fix=_FIX
    )
    try:
        page = report_page(report)
    except (ValueError, OverflowError, OSError):
        message = "the report is damaged: a time in it is out of range"
        raise UpstepError(message, origin=Origin(args.report), fix=_FIX) from None
    print(page, end="")
    return 0
