"""Three hosts with real clusters, and one for their clients. lab/README.md says what is real."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from .containers import SITE_HOST, containers, run
from .cores import VENVS, program
from .faults import Running, wait_until
from .fleet import Fleet, service
from .power import power_switch

_HOST_VARIABLES = {
    **SITE_HOST,
    "lab_image": "localhost/upstep-cluster",
    "lab_podman_args": [*SITE_HOST["lab_podman_args"], "--shm-size=256m"],
}
# A Pacemaker that panics would otherwise restart the machine that has the containers.
_NO_PANIC = "[ ! -e /proc/sysrq-trigger ] || mount --bind /dev/null /proc/sysrq-trigger"
CORE = "oldest"
API_TASKS = [
    {"name": "Stop the API", "when": "step|int == 2", "service": {"name": "lab-api", "state": "stopped"}},
    {
        "name": "Update it",
        "when": "step|int == 3",
        "shell": "while [ -e /srv/hold ]; do touch /srv/held; sleep 0.2; done; "
        "echo {{ upstep_id }} >/srv/version",
    },
    {"name": "Start the API", "when": "step|int == 4", "service": {"name": "lab-api", "state": "started"}},
]


class Cloud:
    def __init__(self, lab, folder):
        self.lab, self.folder, self.shell = lab, folder, lab.shell
        self.hosts, self.client = lab.hosts[:3], lab.hosts[-1]
        self.files, self.variables, self.environment = Fleet(folder), {}, {}
        self.addresses = {host: self.shell(host, "hostname -I").split()[0] for host in lab.hosts}
        names = "".join(f"{address} {host}\n" for host, address in self.addresses.items())
        self.on_each(f"printf '{names}' >>/etc/hosts; {_NO_PANIC}", lab.hosts)

    def on_each(self, script, hosts=None):
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda host: self.shell(host, script), hosts or self.hosts))

    def wait_for(self, host, test, seconds=240):
        wait_until(
            lambda: time.sleep(1) or self.shell(host, f"if {test}; then echo yes; fi").endswith("yes"),
            seconds,
        )

    def role(self, name, services, *, registry=(), hosts=(), groups=(), **variables):
        """`services` has the update tasks of each of the lab's own, and `registry` the paths of others."""
        paths = {
            **dict(registry),
            **{
                it: self.files.write(f"{it}.yaml", service(it, update_tasks=tasks))
                for it, tasks in services.items()
            },
        }
        resources = {f"OS::TripleO::Services::{it}": str(path) for it, path in paths.items()}
        self.variables = {
            "upstep_roles_file": self.files.write(
                "roles.yaml", [{"name": name, "ServicesDefault": list(resources)}]
            ),
            "upstep_environments": [self.files.write("registry.yaml", {"resource_registry": resources})],
            "upstep_converge": "none",
            "upstep_health_settle": 1,
        }
        members = {name: hosts or self.hosts, **dict(groups)}
        inventory = {
            group: {"hosts": dict.fromkeys(names), "vars": variables} for group, names in members.items()
        }
        (self.lab.inventory / "role.json").write_text(json.dumps(inventory))

    def start(self, playbook="upstep.openstack.update", *options, **variables):
        extra = json.dumps({**self.variables, **variables})
        argv = ["ansible-playbook", "-i", str(self.lab.inventory), playbook, "-e", extra, *options]
        return Running(self.folder / "run", argv, CORE, self.environment)

    def versions(self):
        return self.on_each("cat /srv/version 2>/dev/null || true")

    def assert_held(self, driver, member):
        before = self.versions()
        held = self.start(upstep_id="held", upstep_drivers=driver, upstep_driver_timeout=4).result(
            succeeds=False
        )
        print(held.report["message"])
        assert member in held.report["message"] and "is held" in held.report["message"]
        assert set(held.states.values()) == {"untouched"} and self.versions() == before
        assert not any(host["left_changed"] or host["left_stopped"] for host in held.hosts.values())

    @contextmanager
    def under_load(self, *arguments):
        """The list gets every request when the block ends."""
        command = f"/usr/bin/python3 /opt/lab/clients.py {' '.join(arguments)}"
        self.shell(
            self.client, f"rm -f /tmp/enough /tmp/requests.json; systemd-run --quiet -u clients {command}"
        )
        requests = []
        try:
            yield requests
        finally:
            self.shell(self.client, "touch /tmp/enough")
            self.wait_for(self.client, "! systemctl is-active --quiet clients")
        requests += json.loads(self.shell(self.client, "cat /tmp/requests.json || ! journalctl -u clients"))


@contextmanager
def cloud(folder, count=4, **variables):
    program(CORE, "ansible-playbook")
    with containers(folder, count=count, **_HOST_VARIABLES | variables) as lab:
        yield Cloud(lab, Path(folder))


@contextmanager
def controllers(folder):
    """With bundles, a VIP and fencing. A fifth host is a remote node."""
    with cloud(folder, count=5) as site:
        first, site.remote = site.hosts[0], site.lab.hosts[3]
        network, hosts = site.addresses[first].rpartition(".")[0], " ".join(site.hosts)
        site.vip = f"{network}.200"
        for host in site.hosts:
            scripts = VENVS / "tripleo/templates/container_config_scripts"
            run("podman", "cp", scripts, f"{host}:/var/lib/container-config-scripts")
        site.on_each(f"chmod +x /var/lib/container-config-scripts/*; /opt/lab/controller {hosts}")
        site.shell(site.remote, "systemctl start pacemaker_remote")
        with power_switch(f"{network}.1", [*site.hosts, site.remote], site.folder) as (port, site.fenced):
            site.shell(first, f"/opt/lab/resources {site.vip} {network}.1 {port} {site.remote} {hosts}")
            yield site


def of_kind(requests, *kinds):
    return [request for request in requests if request["kind"] in kinds]


def failed(requests):
    return [request for request in requests if "error" in request]
