import os
from collections import Counter


def pytest_terminal_summary(terminalreporter):
    """A green job on GitHub must show what it did not test."""
    if os.environ.get("GITHUB_ACTIONS"):
        reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
        for reason, count in reasons.items():
            terminalreporter.write_line(f"::warning title={count} tests did not run::{reason}")
