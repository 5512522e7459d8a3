"""A window gives way to batches for what the plan, a hook or a site's driver includes."""

import pytest
from support.cli import upstep_json
from support.fleet import traced

HOSTS = ["h1", "h2", "h3"]
WINDOW = {"upstep_window": 2, "upstep_canary": 0}


def test_run_once_and_pause_in_included_files_work_as_in_batches(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=HOSTS)
    fleet.write("tasks/sync.yml", [traced("sync", run_once=True), {"pause": {"seconds": 1}}])
    outer = fleet.write("tasks/outer.yml", [{"import_tasks": "sync.yml"}])
    fleet.write("tasks/drain.yml", [traced("drain")])
    hook = fleet.write("hooks/before.yml", [{"include_tasks": "../tasks/drain.yml"}])
    fleet.template(upgrade_tasks=[{"when": "step|int == 1", "include_tasks": outer}])
    result = fleet.run(upstep_before_host_tasks=hook, **WINDOW)
    assert sorted(result.trace) == ["h1:drain", "h1:sync", "h2:drain", "h3:drain", "h3:sync"]
    assert result.states == dict.fromkeys(HOSTS, "done")
    assert result.says("goes in batches", "sync.yml uses run_once")


def test_a_site_s_driver_counts(fleet):
    fleet.inventory(nodes=HOSTS)
    fleet.write("roles/pool/tasks/preflight.yml", [{"pause": {"seconds": 1}}])
    fleet.write("roles/pool/tasks/leave.yml", [{"command": "true", "run_once": True}])
    fleet.environment["ANSIBLE_ROLES_PATH"] = str(fleet.folder / "roles")
    fleet.template(upgrade_tasks=[traced("stop", 1)])
    result = fleet.run(upstep_drivers="pool", **WINDOW)
    assert result.batches == [["h1", "h2"], ["h3"]]
    assert result.says("leave.yml of the role pool uses run_once")


@pytest.mark.parametrize(
    ("include", "why"),
    [
        ({"include_role": {"name": "db"}}, ""),
        ({"include_role": "name=db tasks_from=sync"}, "sync.yml of the role db uses run_once"),
        ({"include_role": {"name": "db", "apply": {"throttle": 1}}}, "uses throttle"),
        ({"include_tasks": "{{ playbook_dir }}/a.yml"}, "a.yml, which Upstep cannot see into"),
    ],
)
def test_the_plan_says_why(fleet, monkeypatch, include, why):
    monkeypatch.chdir(fleet.folder)
    fleet.inventory(nodes=[*HOSTS, "h4"])
    fleet.write("roles/db/tasks/main.yml", [{"command": "true"}])
    fleet.write("roles/db/tasks/sync.yml", [{"command": "true", "run_once": True}])
    fleet.template(upgrade_tasks=[{"name": "db", "when": "step|int == 1", **include}])
    plan = upstep_json("plan", "widget.yaml", "-i", "inventory.yml", "--window=2", "--format=json")
    rollout = plan["workflows"][0]["roles"][0]["rollout"]
    assert why in rollout.get("note", "")
    assert ("window of 2" in rollout["titles"]) == (not why)
