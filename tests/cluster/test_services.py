"""The default gate's judgement of real systemd and podman. The tests build on each other."""

from pathlib import Path

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._model.change_words import describe
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look import changes, gate, watch
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look.camera import Camera
from support.containers import SITE_HOST, containers

pytestmark = pytest.mark.long
RECORD = (Path(__file__).parents[1] / "unit/look/record.sh").read_text()
UPDATE = """
systemctl reset-failed
/opt/lab/publish {month} {fault}
rpm -U /srv/{month}/noarch/*.rpm
systemctl stop tripleo_lab_web
podman rm lab_web
podman create --name lab_web --network host --stop-signal SIGKILL --conmon-pidfile /run/lab_web.pid \
  --volume /etc/lab:/www/config --health-cmd /bin/healthcheck 127.0.0.1:8787/web:{month} /bin/serve
systemctl start tripleo_lab_web
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    files = {"/opt/record.sh": RECORD, "/etc/lab/month": "0"}
    with containers(tmp_path_factory.mktemp("services"), lab_files=files, **SITE_HOST) as lab:
        lab.shell(lab.hosts[0], "/opt/lab/deploy")
        yield lab


@pytest.fixture(scope="module")
def camera(lab):
    camera = Camera(lab.executor(lab.hosts[0]), "/srv")
    assert gate.already_broken(camera.take_first("m")) == []
    return camera


@pytest.mark.parametrize(
    ("month", "fault", "told"),
    [
        (3, "loops", ["lab_web", "The server has lost a library."]),
        (4, "sickens", ["container lab_web is", "The server has no pages."]),
        (5, "dies", ["unit lab-agent has failed", "The agent has lost a library."]),
    ],
)
def test_a_bad_update_fails_with_the_services_log(lab, camera, month, fault, told):
    lab.shell(lab.hosts[0], UPDATE.format(month=month, fault=fault))
    _, found = watch.watch(camera, "m", gate.Expectations(5), 20)
    message = str(watch.failure(camera, found))
    print(message)
    assert found and all(words in message for words in told)


def test_a_good_update_passes(lab, camera):
    lab.shell(lab.hosts[0], UPDATE.format(month=6, fault=""))
    seen, found = watch.watch(camera, "m", gate.Expectations(5), 20)
    assert found == []
    digest = lab.shell(lab.hosts[0], "podman inspect --format '{{.Image}}' lab_web")[:12]
    assert describe(changes.changes_in(seen)) == (
        f"1 package (lab-web.noarch 0-1 to 6-1), 1 image (lab_web to web:6 {digest})"
    )


def test_only_what_ran_and_is_still_meant_to_run_counts(lab, camera):
    lab.shell(lab.hosts[0], "sed -i 's/rpm -U/rpm -U --oldpackage/' /opt/record.sh; sh /opt/record.sh before")
    assert gate.already_broken(camera.take_first("n")) == ["unit broken has failed"]
    lab.shell(lab.hosts[0], "sh /opt/record.sh update")
    assert sorted(map(str, watch.watch(camera, "n", gate.Expectations(1), 0)[1])) == [
        "container exits has exited with status 137",
        "container sickens is unhealthy",
        "container timed is unhealthy",
        "unit dies has failed (signal)",
        "unit loops keeps restarting",
        "unit stopped is inactive",
    ]
