import pytest
from support.containers import containers
from support.cores import CORES
from support.faults import Site

pytest.register_assert_rewrite("support.fault_checks")

# With the fault, it lasts until the health gate has seen it up and sleeps, however slow the machine is.
WIDGETD = (
    "/bin/sh -c 'test -e /srv/faults/die || exec sleep infinity; "
    """until pgrep -fx "sleep 1"; do sleep 0.1; done'"""
)
STEP = """\
# Logs that step $1 has begun, then does what the files in /srv/faults ask for.
echo "$1" >>/srv/log
while [ -e "/srv/faults/hold-$1" ]; do sleep 0.1; done
test ! -e "/srv/faults/fail-$1"
"""


def pytest_generate_tests(metafunc):
    """Each fault in each setting. A test that names one setting as `quick` is long only in the others."""
    quick = getattr(metafunc.function, "quick", None)
    settings = [(core, mode) for core in CORES for mode in ("batch", "window")]
    cases = [
        pytest.param(it, id="-".join(it), marks=[] if it == quick else [pytest.mark.long]) for it in settings
    ]
    metafunc.parametrize("site", cases, indirect=True)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    with containers(
        tmp_path_factory.mktemp("faults"),
        count=5,
        lab_connection="ssh",
        # Small, so that a test can fill it.
        lab_podman_args=["--tmpfs", "/var/lib/upstep:size=1m"],
        lab_units=[{"name": "widgetd", "command": WIDGETD}, {"name": "dormant", "started": False}],
        lab_files={"/srv/step": STEP},
    ) as lab:
        yield lab


@pytest.fixture
def site(request, lab, tmp_path):
    site = Site(lab, tmp_path, *request.param)
    site.reset()
    yield site
    for running in site.started:
        if running.process.poll() is None:
            running.kill()
