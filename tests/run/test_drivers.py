"""How drivers are chosen, hold a run, and put back what they have changed."""

import json
from pathlib import Path

import pytest
from support.cli import upstep
from support.fleet import service, traced

EXAMPLES = Path(__file__).parents[2] / "examples/drivers"
STEPS = [traced("stop", 1), traced("start", 3)]
UPDATE = "upstep.openstack.update"


def test_the_manuals_driver_puts_back_only_what_it_took_out(fleet):
    fleet.inventory(nodes=["h1", "h2", "h3"])
    fleet.template(upgrade_tasks=STEPS[:1])
    fleet.environment["ANSIBLE_ROLES_PATH"] = str(EXAMPLES)
    pool = Path(fleet.write("pool/h1", "")).parent
    fleet.write("pool/h3", "")
    fleet.variables |= {"upstep_drivers": "pool", "pool_folder": str(pool)}
    assert fleet.fails(fail_at=["h1:stop"]).says("not put back: out of the pool")
    assert not (pool / "h1").exists()
    done = fleet.run("--limit", "h1,h2")
    assert sorted(path.name for path in pool.iterdir()) == ["h1", "h3"]
    assert [host["left_changed"] for host in done.hosts.values()] == [[], []]


def test_a_no_holds_the_run_whatever_the_budget_and_leaves_the_host_untouched(in_process):
    in_process.inventory(nodes=["h1", "h2", "h3"])
    in_process.template(upgrade_tasks=STEPS)
    for driver in ("one", "two"):
        in_process.write(f"roles/{driver}/tasks/ready.yml", [traced(driver)])
    in_process.variables |= {"upstep_drivers": "one,two", "upstep_max_failures": 3}
    held = in_process.fails(fail_at=["h2:two"])
    assert held.states == {"h1": "done", "h2": "untouched", "h3": "untouched"} and held.says("h2 is held")
    assert in_process.run("--limit", "h2", upstep_id="other").trace == [
        "h2:one",
        "h2:two",
        "h2:stop",
        "h2:start",
    ]


def test_a_host_that_resumes_before_its_steps_are_done_asks_again(in_process):
    in_process.template(upgrade_tasks=STEPS)
    for name in ("ready", "leave", "verify"):
        in_process.write(f"roles/mine/tasks/{name}.yml", [traced(name)])
    in_process.variables["upstep_drivers"] = "mine"
    in_process.fails(fail_at=["h1:start"])
    assert in_process.fails(fail_at=["h1:ready"]).states == {"h1": "failed"}
    assert in_process.fails(fail_at=["h1:verify"]).trace == ["h1:ready", "h1:start", "h1:verify"]
    assert in_process.run().trace == ["h1:verify"]


def test_the_plan_shows_the_drivers_of_a_rolling_role(fleet):
    names = [
        "pacemaker",
        "mysql",
        "oslo_messaging_rpc",
        "haproxy",
        "ceph_mon",
        "pacemaker_remote",
        "nova_api",
    ]
    files = [
        fleet.write(f"{name}.yaml", service(name, update_tasks=STEPS, upgrade_tasks=STEPS)) for name in names
    ]
    plan = json.loads(upstep("plan", *files, "--format", "json").stdout)
    assert {workflow["name"]: workflow["roles"][0]["drivers"] for workflow in plan["workflows"]} == {
        "update": ["haproxy", "rabbitmq", "galera", "ceph", "pacemaker"],
        "upgrade": [],
    }
    fleet.inventory(nodes={"h1": {"upstep_drivers": "galera"}})
    assert "Drivers\n  galera\n" in upstep("plan", *files, "-i", "inventory.yml", cwd=fleet.folder).stdout


@pytest.mark.parametrize("name", ["ceph_osd", "pacemaker"])
def test_a_cluster_that_cannot_be_reached_refuses_the_run_whatever_the_health_checks(fleet, name):
    if any(Path(path).exists() for path in ("/etc/ceph", "/etc/corosync")):
        pytest.skip("this machine has a cluster of its own")
    for engine in ("podman", "docker"):
        Path(fleet.write(f"bin/{engine}", "")).write_text("#!/bin/sh\n")
        (fleet.folder / "bin" / engine).chmod(0o755)
    fleet.environment["PATH"] = f"{fleet.folder}/bin:{fleet.venv}/bin:/usr/bin:/bin"
    fleet.variables["upstep_services"] = [fleet.write("service.yaml", service(name, update_tasks=STEPS))]
    refused = fleet.fails(playbook=UPDATE, upstep_health_commands=["true"])
    assert refused.report["outcome"] == "refused" and refused.says("cannot be guarded: its tool is not on h1")
    unguarded = fleet.run(playbook=UPDATE, upstep_health_commands=["true"], upstep_drivers="none")
    assert unguarded.trace == ["h1:stop", "h1:start"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\ufeffvariables: upstep_mine\r\nguards:\r\n", "done"),
        ("variables:\n\t- upstep_mine\n", "driver.yml:2: It is not a YAML map"),
    ],
)
def test_a_drivers_own_file_as_typed(in_process, text, said):
    in_process.template(upgrade_tasks=STEPS)
    in_process.write("roles/mine/tasks/leave.yml", [traced("leave")])
    (in_process.folder / "roles/mine/driver.yml").write_bytes(text.encode())
    result = in_process.run(succeeds=said == "done", upstep_drivers="mine", upstep_mine=1)
    assert result.says(said) and not result.says("no variable upstep_mine")
