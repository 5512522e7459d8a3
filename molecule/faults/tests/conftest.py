import os

import pytest
from support.faults import HOSTS, Running, reset


def pytest_collection_modifyitems(items):
    if os.environ.get("UPSTEP_FAULTS") != "all":
        items[:] = [item for item in items if item.get_closest_marker("short")]


def pytest_configure(config):
    config.addinivalue_line("markers", "short: part of the short form, which `make test` runs")


@pytest.fixture
def start(tmp_path):
    """Begin a command on hosts that are as new."""
    for host in HOSTS:
        reset(host)
    started = []

    def start(argv, folder="run"):
        started.append(Running(tmp_path / folder, argv))
        return started[-1]

    yield start
    for running in started:
        if running.process.poll() is None:
            running.kill()
