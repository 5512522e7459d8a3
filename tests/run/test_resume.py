import shlex
import stat

from support.fleet import traced

THREE_STEPS = [traced("probe", 0), traced("stop", 1), traced("start", 3)]


def test_the_report_places_a_failure_and_its_command_resumes(fleet):
    fleet.inventory(nodes=["h1", "h2", "h3"])
    fleet.template(upgrade_tasks=THREE_STEPS)
    broken = fleet.write("broken.yml", {"fail_at": ["h2:stop"]})
    result = fleet.fails("-e", f"@{broken}")
    assert result.states == {"h1": "done", "h2": "failed", "h3": "untouched"}
    line = (fleet.folder / "widget.yaml").read_text().splitlines().index("      - name: stop") + 1
    failed = result.hosts["h2"]
    assert (failed["failed_step"], failed["task"]) == ("upgrade_tasks step 1", "stop")
    assert failed["origin"] == f"widget.yaml:{line}"
    assert result.says("To resume: ansible-playbook")
    assert not list(fleet.folder.glob("state/*/lock"))
    assert (fleet.folder / "upstep-report.html").exists()

    fleet.write("broken.yml", {"fail_at": []})
    resumed = fleet.command(shlex.split(result.report["resume"]))
    assert resumed.trace == ["h2:stop", "h2:start", "h3:probe", "h3:stop", "h3:start"]
    assert resumed.says("h2: failed in 'upgrade_tasks step 1'")


def test_a_resumed_host_gets_back_what_later_steps_read_and_it_stays_text(fleet):
    fleet.template(
        upgrade_tasks=[
            {
                "name": "probe",
                "when": "step|int == 0",
                "command": "base64 -d",
                "args": {"stdin": "e3sgNiAqIDcgfX0="},
                "register": "it",
            },
            {"name": "note", "when": "step|int == 0", "set_fact": {"count": [1, 2]}},
            traced("stop", 1),
            {
                "when": "step|int == 2",
                "debug": {"msg": "got {{ it.stdout }} {{ count[1] + 1 }} {{ it is changed }}"},
            },
        ]
    )
    fleet.fails(fail_at=["h1:stop"])
    assert stat.S_IMODE((fleet.state("h1") / "journal-upgrade.json").stat().st_mode) == 0o600
    resumed = fleet.run()
    assert resumed.says("got {{ 6 * 7 }} 3 True")
    assert not resumed.says(": probe]")


def test_a_finished_id_never_runs_again_and_a_new_one_does(in_process):
    in_process.template(upgrade_tasks=THREE_STEPS)
    in_process.run()
    before = in_process.journal("h1")
    in_process.template(upgrade_tasks=[traced("other", 1)])
    assert in_process.fails().says("would pass as already done", "new upstep_id")
    assert in_process.fails(upstep_id="upgrade").says("would pass as already done")
    again = in_process.run(upstep_id="upgrade", upstep_accept_changed_plan=True)
    assert (again.trace, again.states, in_process.journal("h1")) == ([], {"h1": "already-done"}, before)
    assert again.says("under another plan")
    assert in_process.run(upstep_id="second").trace == ["h1:other"]
    assert in_process.run(upstep_id="upgrade", upstep_accept_changed_plan=True).trace == []


def test_a_half_done_host_refuses_another_plan_or_id_until_told(in_process):
    in_process.template(upgrade_tasks=THREE_STEPS)
    in_process.fails(fail_at=["h1:stop"])
    assert in_process.fails(upstep_id="other").says("half-way through 'upgrade'")
    in_process.template(upgrade_tasks=[traced("probe", 0), traced("mended", 1), traced("start", 3)])
    refused = in_process.fails()
    assert refused.says("upstep_accept_changed_plan")
    assert (refused.trace, refused.report["outcome"]) == ([], "refused")
    assert in_process.run(upstep_accept_changed_plan="yes").trace == ["h1:mended", "h1:start"]


def test_a_tags_run_has_its_own_journal_and_does_not_converge(in_process):
    in_process.template(upgrade_tasks=[traced("check", 0, tags="validation"), traced("stop", 1)])
    in_process.variables["upstep_converge_tasks"] = in_process.write(
        "converge.yml", [traced("converge", tags="always")]
    )
    assert in_process.run("--tags", "validation").trace == ["h1:check"]
    assert in_process.run().trace == ["h1:check", "h1:stop", "h1:converge"]


def test_check_mode_runs_the_tasks_and_writes_nothing(fleet):
    touch = {"when": "step|int == 2", "file": {"path": str(fleet.folder / "made"), "state": "touch"}}
    fleet.template(upgrade_tasks=[*THREE_STEPS, touch])
    before = set(fleet.folder.rglob("*"))
    assert fleet.run("--check").trace == ["h1:probe", "h1:stop", "h1:start"]
    assert set(fleet.folder.rglob("*")) == before


def test_phases_stop_for_the_operators_own_deploy(fleet):
    fleet.inventory(Compute=["c1"])
    fleet.roles(Compute={"upgrade_tasks": [traced("stop", 1)], "post_upgrade_tasks": [traced("post", 1)]})
    del fleet.variables["upstep_converge"]
    assert fleet.fails(upstep_phases="post_upgrade").says("would pass over 'upgrade_tasks step 1'")
    paused = fleet.run(upstep_phases="upgrade")
    assert (paused.trace, paused.report["outcome"]) == (["c1:stop"], "paused")
    resumed = fleet.command(shlex.split(paused.report["resume"]))
    assert (resumed.trace, resumed.report["outcome"]) == (["c1:post"], "done")


def test_status_reads_the_journals_with_no_templates(fleet):
    fleet.inventory(nodes=["h1", "h2", "h3"])
    fleet.template(upgrade_tasks=THREE_STEPS)
    fleet.fails(fail_at=["h2:start"])
    (fleet.folder / "upstep-report.json").unlink()
    fleet.variables.clear()
    status = fleet.run(playbook="upstep.openstack.status")
    assert status.states == {"h1": "done", "h2": "failed", "h3": "untouched"}
    assert status.hosts["h2"]["failed_step"] == "upgrade_tasks step 3"


def test_a_lock_names_its_holder_and_yields_only_to_take_over(in_process):
    in_process.template(upgrade_tasks=THREE_STEPS)
    in_process.state("h1").mkdir(parents=True)
    (in_process.state("h1") / "lock").write_text('{"version": 1, "holder": "AWX job 7", "since": "midnight"}')
    assert in_process.fails().says("Locked by AWX job 7 since midnight")
    assert in_process.run(upstep_take_over="true").states == {"h1": "done"}
