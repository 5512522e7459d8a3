from support.fleet import traced


def test_hooks_and_steps_come_in_the_order_of_a_hosts_way(in_process):
    in_process.template(
        upgrade_tasks=[traced("late", 7), traced("stop", 1)], post_upgrade_tasks=[traced("post", 1)]
    )
    hooks = {
        f"upstep_{name}_tasks": in_process.write(f"{name}.yml", [traced(name)])
        for name in ("before_host", "converge", "after_host", "on_failure")
    }
    names = [event.removeprefix("h1:") for event in in_process.run(**hooks).trace]
    assert names == ["before_host", "stop", "converge", "late", "post", "after_host"]


def test_the_failure_hook_is_told_the_step_and_cannot_hide_the_failure(fleet):
    fleet.template(upgrade_tasks=[traced("stop", 1)])
    tell = {"debug": {"msg": "hook saw {{ upstep_failure.task }} in {{ upstep_failure.step }}"}}
    hook = fleet.write("hook.yml", [tell, {"fail": {"msg": "the pager is down"}}])
    result = fleet.fails(upstep_on_failure_tasks=hook, fail_at=["h1:stop"])
    assert result.says("hook saw stop in upgrade_tasks step 1")
    assert result.hosts["h1"]["task"] == "stop"


def test_a_failing_health_command_stops_the_next_batch(fleet):
    fleet.inventory(nodes=["h1", "h2"])
    fleet.template(upgrade_tasks=[traced("stop", 1)])
    fleet.variables |= {
        "upstep_health_commands": f"test -e {fleet.folder}/well",
        "upstep_health_timeout": "1",
    }
    result = fleet.fails()
    assert (result.trace, result.hosts["h1"]["failed_step"]) == (["h1:stop"], "health")
    (fleet.folder / "well").touch()
    assert fleet.run().trace == ["h2:stop"]


def test_a_templates_own_rescue_is_no_failure(fleet):
    block = {"when": "step|int == 1", "block": [traced("try")], "rescue": [traced("mend")]}
    fleet.template(upgrade_tasks=[block, traced("start", 2)])
    assert fleet.run(fail_at=["h1:try"]).trace == ["h1:try", "h1:mend", "h1:start"]
