"""Windows, domains, quorum, stops and drivers."""

import re
import time
from pathlib import Path

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._emit.plays import collection_playbooks
from support.cli import refusal, upstep_json
from support.fleet import service, traced

ROOT = Path(__file__).parents[2]
TWO_STEPS = [traced("stop", 1), traced("start", 3)]
UPDATE = "upstep.openstack.update"


def test_a_window_slides_past_a_slow_host_and_the_quiet_output_shows_only_what_matters(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=["slow", "h2", "h3", "h4"])
    wait = "{% if inventory_hostname == 'slow' %}until [ -e last ]; do sleep 0.1; done{% endif %}"
    mark = "{% if inventory_hostname == 'h4' %}touch last{% endif %}"
    fleet.template(
        upgrade_tasks=[
            {"name": "work", "when": "step|int == 1", "raw": f"cd {fleet.folder}; {wait}{mark}"},
            traced("start", 3),
        ]
    )
    fleet.environment["ANSIBLE_STDOUT_CALLBACK"] = "upstep.openstack.progress"
    result = fleet.fails(
        upstep_window=2, upstep_canary=0, upstep_task_timeout=60, upstep_max_failures=1, fail_at=["h3:start"]
    )
    assert result.states == {"slow": "done", "h2": "done", "h3": "failed", "h4": "done"}
    assert result.trace[:2] == ["h2:start", "h3:start"]
    assert result.says("h2: work (changed)", "h2: -> upgrade_tasks step 3", "fatal: [h3]")
    assert result.says(
        "1 done; slow, h3 in upgrade_tasks step 1; 1 waiting for a place in the window of 2; about"
    )
    assert not re.search("Record|Begin|included|skipping", result.output)


def test_a_task_that_means_something_else_in_a_window_makes_it_batches(in_process):
    in_process.inventory(nodes=["h1", "h2", "h3"])
    sync = {"name": "sync", "when": "step|int == 2", "tags": "never", "command": "true", "run_once": True}
    in_process.template(upgrade_tasks=[*TWO_STEPS, sync])
    result = in_process.run(upstep_window=2, upstep_canary=0)
    assert result.batches == [["h1", "h2"], ["h3"]]
    assert result.says("goes in batches", "'sync' (widget.yaml:", "uses run_once")


def test_one_rack_at_a_time_in_the_run_and_in_its_preview(in_process):
    racks = {"h1": "a", "h2": "b", "h3": "a", "h4": "b", "h5": "a", "h6": "a"}
    in_process.inventory(nodes={host: {"rack": rack} for host, rack in racks.items()})
    in_process.template(upgrade_tasks=TWO_STEPS)
    result = in_process.run(upstep_domain="rack", upstep_window=2)
    assert result.batches == [["h1"], ["h3", "h5", "h6"], ["h2", "h4"]]
    plan = upstep_json(
        "plan", "widget.yaml", "-i", "inventory.yml", "--window=2", "--domain=rack", "--format=json"
    )
    rollout = plan["workflows"][0]["roles"][0]["rollout"]
    assert (rollout["batches"], rollout["titles"]) == (
        result.batches,
        ["canary, rack a", "window of 2, rack a", "batch, rack b"],
    )
    assert in_process.fails(upstep_domain="row", upstep_id="2").says("h1 has no such variable")


@pytest.mark.parametrize(
    ("members", "variables", "refused"),
    [
        (3, {"upstep_batch": 2}, True),
        (3, {"upstep_window": "100%"}, True),
        (3, {"upstep_canary": 2}, True),
        (4, {"upstep_batch": 2}, True),
        (5, {"upstep_batch": 2}, False),
        (2, {}, False),
        (1, {"upstep_batch": 5}, False),
    ],
)
def test_no_setting_breaks_a_quorum(in_process, members, variables, refused):
    in_process.inventory(Pacemaker=[f"k{number}" for number in range(members)])
    in_process.roles(Pacemaker={"update_tasks": TWO_STEPS})
    result = in_process.run(playbook=UPDATE, succeeds=not refused, upstep_drivers="none", **variables)
    assert result.says("would break the quorum of pacemaker") == refused
    assert len(result.trace) == (0 if refused else 2 * members)


def test_a_limit_is_no_way_past_a_member_that_has_failed(in_process):
    in_process.inventory(Pacemaker=["k1", "k2", "k3"])
    in_process.roles(Pacemaker={"update_tasks": TWO_STEPS})
    in_process.variables["upstep_drivers"] = "none"
    in_process.fails(playbook=UPDATE, fail_at=["k1:start"])
    held = in_process.fails("--limit", "k2,k3", playbook=UPDATE)
    assert held.trace == [] and held.says("pacemaker would lose its quorum: k1 is not back")
    in_process.run("--limit", "k1", playbook=UPDATE)
    assert len(in_process.run("--limit", "k2,k3", playbook=UPDATE).trace) == 4


@pytest.mark.parametrize(("after", "done"), [("canary", ["a1"]), ("Api", ["a1", "a2", "a3"])])
def test_a_run_stops_after_the_canary_or_a_role_and_the_same_command_goes_on(in_process, after, done):
    in_process.inventory(Api=["a1", "a2", "a3"], Web=["w1", "w2"])
    in_process.roles(Api={"update_tasks": TWO_STEPS}, Web={"update_tasks": TWO_STEPS})
    in_process.variables |= {"upstep_stop_after": after, "upstep_window": 2}
    assert in_process.fails(playbook=UPDATE, fail_at=["a1:start"]).report["outcome"] == "failed"
    stopped = in_process.fails(playbook=UPDATE)
    assert stopped.report["outcome"] == "stopped"
    assert [host for host, state in stopped.states.items() if state != "untouched"] == done
    assert in_process.run(playbook=UPDATE).report["outcome"] == "done"


@pytest.mark.parametrize(
    "variables", [{"upstep_stop_after": "api"}, {"upstep_stop_after": "canary", "upstep_canary": 0}]
)
def test_a_stop_that_would_never_come_is_refused(in_process, variables):
    in_process.inventory(Api=["a1", "a2"])
    in_process.roles(Api={"update_tasks": TWO_STEPS})
    refused = in_process.fails(playbook=UPDATE, **variables)
    assert refused.trace == [] and refused.says("upstep_stop_after is")


def test_the_plan_refuses_it_too(fleet):
    fleet.inventory(nodes=["k1", "k2", "k3"])
    template = fleet.write("mysql.yaml", service("mysql", update_tasks=TWO_STEPS))
    assert "needs 2 of its 3 members" in refusal(
        "plan", template, "-i", "inventory.yml", "--batch=2", cwd=fleet.folder
    )


@pytest.mark.parametrize("size", [{"upstep_batch": 2}, {"upstep_window": 2}])
def test_a_stop_lets_the_hosts_under_way_finish_and_the_same_command_resumes(in_process, size):
    in_process.inventory(nodes=["h1", "h2", "h3", "h4"])
    in_process.template(upgrade_tasks=TWO_STEPS)
    stop = in_process.folder / "stop"
    in_process.variables |= {"upstep_stop_file": "stop", **size}
    in_process.on_trace = lambda event: event == "h2:stop" and stop.touch()
    stopped = in_process.fails()
    assert stopped.states == {"h1": "done", "h2": "done", "h3": "done", "h4": "untouched"}
    assert stopped.report["outcome"] == "stopped" and not list(in_process.folder.glob("state/*/lock"))
    assert in_process.fails().trace == []
    stop.unlink()
    assert in_process.run().trace == ["h4:stop", "h4:start"]


def test_a_stop_does_not_leave_a_lockstep_role_half_way(in_process):
    in_process.inventory(Controller=["k1", "k2"], Compute=["c1"])
    in_process.roles(Controller={"upgrade_tasks": TWO_STEPS}, Compute={"upgrade_tasks": TWO_STEPS})
    in_process.on_trace = lambda event: (
        (in_process.state("k2") / "stop").exists() or (in_process.state("k2") / "stop").write_text("By ops.")
    )
    result = in_process.fails()
    assert (result.states, result.report["message"]) == (
        {"k1": "done", "k2": "done", "c1": "untouched"},
        "By ops.",
    )


@pytest.mark.parametrize(
    ("deadline", "outcome"),
    [
        ("2001-01-01T05:00Z", "stopped"),
        ("2001-01-01 05:00", "stopped"),
        ("2101-01-01T05:00:00+0100", "done"),
        ("5 am", "refused"),
    ],
)
def test_a_deadline(in_process, deadline, outcome):
    in_process.template(upgrade_tasks=TWO_STEPS)
    result = in_process.run(upstep_deadline=deadline, succeeds=outcome == "done")
    assert (result.report["outcome"], bool(result.trace)) == (outcome, outcome == "done")


def test_a_lost_host_ends_the_run_with_a_summary_of_all_that_may_be_down(in_process):
    def unreached(**action):
        return {"when": "step|int == 2", **action}

    in_process.inventory(nodes=["h1", "h2"])
    stops = [
        unreached(command="pcs cluster stop"),
        unreached(command="podman stop {{ item }}", loop=["api", "db"]),
    ]
    in_process.template(upgrade_tasks=[traced("lose", 2), *stops])
    began = time.time()
    result = in_process.fails(lose_at=["h1:lose"])
    assert result.states == {"h1": "unreachable", "h2": "untouched"}
    assert result.hosts["h1"]["left_down"] == {"cluster": ["Pacemaker"], "container": ["api", "db"]}
    assert result.says(
        "unreachable in 'upgrade_tasks step 2', at 'lose'", "it has left its cluster: Pacemaker"
    )
    assert result.report["ended"] >= began
    assert [path.parent.name for path in in_process.folder.glob("state/*/lock")] == ["h1"]


def test_the_only_host_of_a_run_may_be_lost(fleet_on_each_core):
    fleet = fleet_on_each_core
    dead = fleet.unreachable()
    fleet.template(upgrade_tasks=[{"when": "step|int == 1", "ping": None, "vars": dead}, traced("start", 3)])
    result = fleet.fails("--limit", "h1")
    assert (result.report["outcome"], result.states, result.trace) == ("failed", {"h1": "failed"}, [])
    assert result.says("To resume:")


def test_a_file_that_ansible_cannot_load_half_way_still_ends_in_a_summary(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=["h1", "h2"])
    fleet.write("roles/own/tasks/main.yml", [{"comand": "true"}])
    fleet.template(
        upgrade_tasks=[{"when": "step|int == 1", "include_role": {"name": str(fleet.folder / "roles/own")}}]
    )
    result = fleet.fails()
    assert (result.report["outcome"], result.states["h2"]) == ("failed", "untouched")
    assert result.hosts["h1"]["failed_step"] == "upgrade_tasks step 1"
    assert not list(fleet.folder.glob("state/*/lock"))


def test_a_sites_own_driver_runs_at_each_entry_point(fleet):
    for name in ("preflight", "prefetch", "ready", "leave", "prepare", "verify", "rejoin"):
        fleet.write(f"roles/mine/tasks/{name}.yml", [traced(name)])
    fleet.environment["ANSIBLE_ROLES_PATH"] = str(fleet.folder / "roles")
    fleet.template(upgrade_tasks=TWO_STEPS[:1])
    failed = fleet.fails(upstep_drivers="mine", fail_at=["h1:verify"])
    assert [event[3:] for event in failed.trace] == [
        "preflight",
        "prefetch",
        "ready",
        "leave",
        "stop",
        "prepare",
        "verify",
    ]
    assert failed.hosts["h1"]["failed_step"] == "mine verify"
    assert fleet.run(upstep_drivers="mine").trace[2:] == ["h1:verify", "h1:rejoin"]


def test_drivers_rejoin_in_the_reverse_order_and_an_unknown_one_is_refused(in_process):
    for driver in ("one", "two"):
        for name in ("leave", "rejoin"):
            in_process.write(f"roles/{driver}/tasks/{name}.yml", [traced(f"{driver}-{name}")])
    in_process.template(upgrade_tasks=TWO_STEPS[:1])
    assert in_process.fails(upstep_drivers="one,three").says("upstep_drivers has 'three'")
    assert in_process.fails(upstep_drivers="one,two", fail_at=["h1:two-leave"]).trace == [
        "h1:one-leave",
        "h1:two-leave",
    ]
    assert [event[3:] for event in in_process.run(upstep_drivers="one,two").trace] == [
        "two-leave",
        "stop",
        "two-rejoin",
        "one-rejoin",
    ]


def test_the_collections_plays_are_those_of_a_rendered_playbook():
    for name, text in collection_playbooks().items():
        assert (ROOT / "playbooks" / name).read_text() == text, "run `make plays`"


@pytest.mark.parametrize("driver", sorted(path.name.split("_")[0] for path in ROOT.glob("roles/*_driver")))
def test_the_engine_names_no_driver(driver):
    engine = [*ROOT.glob("plugins/module_utils/_rollout/**/*.[ps][yh]"), *ROOT.glob("roles/_run/**/*.yml")]
    engine.append(ROOT / "plugins/module_utils/_model/drivers.py")
    code = {
        path: [line for line in path.read_text().splitlines() if line.lstrip()[:1] != "#"] for path in engine
    }
    naming = [path.name for path, lines in code.items() if driver in " ".join(lines).lower()]
    # The first journals had nova's stages under other names.
    assert naming == (["migrations.py"] if driver == "nova" else [])
