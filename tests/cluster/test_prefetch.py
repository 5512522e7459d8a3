"""Two hosts with real dnf and podman, whose repository is slow."""

import json
import shlex

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.haproxy import HAProxy
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.tool import NotRunning, Tool
from support.containers import containers, run
from support.faults import Running
from support.fleet import Fleet, service

pytestmark = pytest.mark.long
DELAY = 20
SLOW_REPOSITORY = f"""
import http.server, time
class Slow(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        time.sleep({DELAY} * self.path.endswith(".rpm"))
        super().do_GET()
http.server.ThreadingHTTPServer(("127.0.0.1", 8081), Slow).serve_forever()
"""
START = "systemd-run --quiet --unit slow --working-directory /srv python3 /opt/slow.py"
OTHER_TRANSACTION = """
printf '%s\\n' Name:other Version:1 Release:1 Summary:- License:- %description %files >/tmp/other.spec
rpmbuild --quiet -bb --define '_rpmdir /tmp/other' /tmp/other.spec
dnf --quiet --assumeyes install /tmp/other/*/*.rpm
"""
TASKS = [
    {"when": "step|int == 1", "service": {"name": "widgetd", "state": "stopped"}},
    {"when": "step|int == 2", "command": "podman pull 127.0.0.1:8787/web:{{ month }}"},
    {"when": "step|int == 3", "dnf": {"name": "*", "state": "latest"}},
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with containers(
        tmp_path_factory.mktemp("prefetch"),
        count=2,
        lab_connection="ssh",
        lab_image="localhost/upstep-site",
        lab_podman_args=["--privileged", "--cgroupns=private", "--volume=/var/lib/containers"],
        lab_units=["widgetd"],
        lab_files={"/opt/slow.py": SLOW_REPOSITORY},
    ) as lab:
        for host in lab.hosts:
            lab.shell(host, f"systemctl stop lab-repository; {START}; /opt/lab/publish 1")
        yield lab


@pytest.fixture
def start(lab, tmp_path):
    template = Fleet(tmp_path).write("widget.yaml", service(update_tasks=TASKS))

    def start(host, playbook="update", **variables):
        extra = json.dumps({"upstep_services": template, "upstep_health_settle": 0, **variables})
        argv = [
            "ansible-playbook",
            "-i",
            str(lab.inventory),
            f"upstep.openstack.{playbook}",
            "-l",
            host,
            "-e",
            extra,
        ]
        return Running(tmp_path / host, argv, "oldest")

    return start


def look(lab, host):
    return lab.shell(host, "cat /usr/share/lab-web/month; systemctl show -p InvocationID widgetd")


def test_prefetch_cuts_the_downtime_by_the_time_of_the_download(lab, start):
    runs = {host: start(host, month=1, upstep_prefetch=host == lab.hosts[0]) for host in lab.hosts}
    prefetched, plain = (
        it.result(succeeds=True).hosts[host]["downtime_seconds"] for host, it in runs.items()
    )
    print(f"Down for {prefetched} s with prefetch, and {plain} s without. The download takes {DELAY} s.")
    assert [look(lab, host)[0] for host in lab.hosts] == ["1", "1"]
    assert plain - prefetched > 0.85 * DELAY


def test_what_is_missing_is_a_refusal_with_no_outage(lab, start):
    host = lab.hosts[0]
    before = look(lab, host)

    def refusal(**variables):
        report = start(host, upstep_id="two", **variables).result(succeeds=False).report
        assert (report["outcome"], look(lab, host)) == ("refused", before)
        return report["message"]

    assert "The image 127.0.0.1:8787/web:2 cannot be downloaded" in refusal(month=2)
    assert "MiB free, and upstep_free_space asks for" in refusal(month=1, upstep_free_space=10**9)
    lab.shell(host, "systemctl stop slow")
    assert "A repository's index cannot be downloaded" in refusal(month=1)


def test_the_day_before(lab, start):
    host = lab.hosts[1]
    lab.shell(host, "/opt/lab/publish 2")
    before = look(lab, host)
    assert start(host, "prefetch", upstep_id="two", month=2).result(succeeds=True).says("prefetched")
    assert look(lab, host) == before
    lab.shell(host, "podman image exists 127.0.0.1:8787/web:2; rm /srv/2/noarch/*.rpm")
    # As step 0 may, for a module's stream.
    lab.shell(host, OTHER_TRANSACTION)
    start(host, upstep_id="two", month=2).result(succeeds=True)
    assert look(lab, host)[0] == "2"
    assert lab.shell(host, "find /var/cache/dnf -name '*.rpm'") == ""


def test_a_driver_finds_its_tool_in_tripleos_container(lab):
    host = lab.hosts[1]

    def execute(argv, stdin):
        script = f"printf %s {shlex.quote(stdin)} | {shlex.join(argv)}"
        return {"stdout": run("podman", "exec", host, "sh", "-c", script).stdout}

    tool = Tool(execute, host, HAProxy.place)
    lab.shell(host, f"mkdir -p {HAProxy.place.marker}")
    with pytest.raises(NotRunning):
        tool.run("true")
    # TripleO's images know the user root, and the stand-in has no users.
    options = "--name haproxy-bundle-podman-0 --network host --volume /etc/passwd:/etc/passwd:ro"
    lab.shell(host, f"podman run --detach {options} 127.0.0.1:8787/web:1 /bin/busybox sleep 600")
    assert tool.text("/bin/busybox", "cat", "/www/image") == "1"
