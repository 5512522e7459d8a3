import pytest
from support.cores import program
from support.fleet import Fleet, traced

TWO_STEPS = [traced("stop", 1), traced("start", 3)]


def test_a_canary_goes_first_and_each_batch_ends_before_the_next(fleet):
    fleet.inventory(nodes=["h1", "h2", "h3", "h4"])
    fleet.template(upgrade_tasks=TWO_STEPS)
    result = fleet.run(upstep_batch="50%")
    assert result.batches == [["h1"], ["h2", "h3"], ["h4"]]
    assert [event.split(":")[1] for event in result.trace] == [
        *("stop", "start"),
        *("stop", "stop", "start", "start"),
        *("stop", "start"),
    ]
    assert result.report["outcome"] == "done"
    kept = ["history.jsonl", "journal-upgrade.json", "snapshot-upgrade.first", "snapshot-upgrade.last"]
    assert sorted(path.name for path in fleet.state("h1").iterdir()) == kept


def test_the_failure_budget_is_over_the_whole_run(in_process):
    in_process.inventory(nodes=["h1", "h2", "h3", "h4"])
    in_process.template(upgrade_tasks=TWO_STEPS)
    result = in_process.fails(upstep_max_failures="1", fail_at=["h1:stop", "h3:start"])
    assert result.states == {"h1": "failed", "h2": "done", "h3": "failed", "h4": "untouched"}
    assert result.trace == ["h1:stop", "h2:stop", "h2:start", "h3:stop", "h3:start"]


def test_a_failure_within_the_budget_still_fails_the_run(in_process):
    in_process.inventory(nodes=["h1", "h2"])
    in_process.template(upgrade_tasks=TWO_STEPS)
    assert in_process.fails(upstep_max_failures=1, fail_at=["h1:stop"]).states == {
        "h1": "failed",
        "h2": "done",
    }


def test_batch_tasks_then_lockstep_roles_then_rolling_ones(in_process):
    in_process.inventory(Compute=["c1", "c2"], Controller=["k1", "k2"])
    in_process.roles(
        Compute={"upgrade_tasks": TWO_STEPS},
        Controller={"upgrade_batch_tasks": [traced("early", 1)], "upgrade_tasks": TWO_STEPS},
    )
    result = in_process.run(upstep_batch={"Compute": 2}, upstep_canary="0")
    assert result.batches == [["k1"], ["k2"], *[["k1", "k2"]] * 3, ["c1", "c2"]], "two steps and the gate"
    assert [event[0] + event[2:] for event in result.trace] == [
        *("k:early", "k:early", "k:stop", "k:stop", "k:start", "k:start"),
        *("c:stop", "c:stop", "c:start", "c:start"),
    ]


def test_a_lockstep_failure_halts_its_peers_whatever_the_budget_and_they_resume_together(fleet):
    fleet.inventory(Controller=["k1", "k2"], Compute=["c1"])
    steps = [traced("stop", 1), traced("change", 2), traced("start", 3)]
    fleet.roles(Controller={"upgrade_tasks": steps}, Compute={"upgrade_tasks": TWO_STEPS})
    result = fleet.fails(upstep_max_failures=5, fail_at=["k1:change"])
    assert sorted(result.trace) == ["k1:change", "k1:stop", "k2:change", "k2:stop"]
    assert result.states == {"k1": "failed", "k2": "paused", "c1": "untouched"}
    trace = fleet.run().trace
    assert (trace[0], sorted(trace[1:3]), trace[3:]) == (
        "k1:change",
        ["k1:start", "k2:start"],
        ["c1:stop", "c1:start"],
    )


def test_a_minor_update_rolls_even_the_control_plane(in_process):
    in_process.inventory(Controller=["k1", "k2"])
    in_process.roles(
        Controller={"update_tasks": [traced("update", 2)], "post_update_tasks": [traced("post", 1)]}
    )
    result = in_process.run(playbook="upstep.openstack.update")
    assert result.trace == ["k1:update", "k1:post", "k2:update", "k2:post"]


def test_fast_forward_goes_release_by_release_with_late_steps_on_the_bootstrap_node(in_process):
    in_process.inventory(Controller=["k2", "k1"])
    early = traced("early", when=["step|int == 1", "release == 'pike'"])
    late = traced("late", when=["step|int == 8", "release != 'queens'"])
    in_process.roles(Controller={"fast_forward_upgrade_tasks": [early, late]})
    trace = in_process.run(playbook="upstep.openstack.fast_forward").trace
    assert (trace[0], sorted(trace[1:3]), trace[3:]) == ("k1:late", ["k1:early", "k2:early"], ["k1:late"])


def test_external_tasks_run_on_the_undercloud_only(in_process):
    in_process.inventory(Controller=["k1"], Undercloud=["director"])
    in_process.roles(Controller={"external_upgrade_tasks": [traced("outside", 1)]})
    assert in_process.run(playbook="upstep.openstack.external_upgrade").trace == ["director:outside"]


def test_a_limit_picks_the_hosts(in_process):
    in_process.inventory(nodes=["h1", "h2"])
    in_process.template(upgrade_tasks=TWO_STEPS)
    assert in_process.run("--limit", "h2").trace == ["h2:stop", "h2:start"]
    assert not in_process.state("h1").exists()


@pytest.mark.parametrize(
    ("core", "keyword"), [("oldest", "run_once"), ("newest", "run_once"), ("newest", "any_errors_fatal")]
)
def test_a_task_that_fails_its_whole_batch_leaves_true_journals_and_no_lock(tmp_path, core, keyword):
    fleet = Fleet(tmp_path, program(core, "ansible-playbook").parents[1])
    fleet.inventory(nodes=["h1", "h2", "h3"])
    fleet.template(upgrade_tasks=[traced("stop", 1), traced("sync", 2, **{keyword: True})])
    result = fleet.fails(upstep_canary=2, fail_at=["h1:sync"])
    assert result.states == {"h1": "failed", "h2": "failed", "h3": "untouched"}
    assert fleet.journal("h2")["failure"]["step"] == "upgrade_tasks step 2"
    assert not list(tmp_path.glob("state/*/lock"))
