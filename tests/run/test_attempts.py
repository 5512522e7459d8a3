"""A resumed host ends as it would have with no failure, while a check that failed is asked afresh."""

import pytest
from support.fleet import traced

BREAK = {"name": "break", "fail": {"msg": "as asked"}, "when": "inventory_hostname in broken | default([])"}


def in_step(number, *tasks):
    return {"when": f"step|int == {number}", "block": list(tasks)}


def file_of(fleet, name):
    return f"{fleet.folder}/{{{{ inventory_hostname }}}}.{name}"


def fencing(fleet):
    fence = file_of(fleet, "fenced")
    return [
        in_step(
            1,
            {"name": "look for a fence", "stat": {"path": fence}, "register": "fence"},
            {"set_fact": {"was_open": "{{ not fence.stat.exists }}"}},
            {"file": {"path": fence, "state": "touch"}, "when": "was_open|bool"},
            BREAK,
        ),
        in_step(4, {"file": {"path": fence, "state": "absent"}, "when": "was_open|bool"}),
    ]


def test_each_host_of_a_batch_lifts_its_own_fence_and_no_other(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=["ours", "theirs", "fresh"])
    fleet.template(upgrade_tasks=fencing(fleet))
    fleet.variables |= {"upstep_batch": 3, "upstep_canary": 0}
    (fleet.folder / "theirs.fenced").touch()
    for _ in range(2):
        fleet.fails("--limit", "ours,theirs", broken=["ours", "theirs"])
    assert not fleet.run().says("Note:")
    assert [path.name for path in fleet.folder.glob("*.fenced")] == ["theirs.fenced"]


def test_after_a_crash_the_summary_names_the_answer_that_is_lost(fleet):
    fleet.template(upgrade_tasks=fencing(fleet))
    fleet.fails(broken=["h1"])
    fleet.edit_journal("h1", state="running", current="upgrade_tasks step 1", failure=None, attempt=None)
    assert "without the first answer of 'look for a fence'" in fleet.run().report["warnings"][0]


def test_a_restart_that_a_change_called_for_is_not_lost(fleet_on_each_core):
    fleet = fleet_on_each_core
    write = {"copy": {"dest": file_of(fleet, "conf"), "content": "new"}, "register": "conf"}
    restart = traced("restart", when="conf is changed")
    fleet.template(upgrade_tasks=[in_step(1, write, BREAK, restart)])
    fleet.fails(broken=["h1"])
    assert fleet.run().trace == ["h1:restart"]


def test_a_check_that_failed_is_asked_afresh(fleet):
    look = {"stat": {"path": file_of(fleet, "mended")}, "register": "it"}
    change = {"file": {"path": file_of(fleet, "changed"), "state": "touch"}}
    check = {"assert": {"that": "it.stat.exists"}}
    fleet.template(upgrade_tasks=[in_step(1, look, change, check, traced("after"))])
    fleet.fails()
    fleet.fails()
    (fleet.folder / "h1.mended").touch()
    assert fleet.run().trace == ["h1:after"]


@pytest.fixture
def with_role(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.environment["ANSIBLE_ROLES_PATH"] = str(fleet.folder / "roles")
    return fleet


def test_a_failed_hosts_handlers_wait_for_its_resume_and_its_role_still_sees_the_change(with_role):
    fleet = with_role
    write = {
        "copy": {"dest": file_of(fleet, "conf"), "content": "new"},
        "register": "conf",
        "notify": "bounce",
    }
    fleet.write("roles/own/tasks/main.yml", [write, BREAK, traced("restart", when="conf is changed")])
    fleet.write("roles/own/handlers/main.yml", [traced("bounce")])
    fleet.template(upgrade_tasks=[in_step(1, {"include_role": {"name": "own"}}), traced("next", 2)])
    assert fleet.fails(broken=["h1"]).trace == []
    assert fleet.run().trace == ["h1:restart", "h1:bounce", "h1:next"]


def test_a_resume_has_the_variables_that_included_roles_set(with_role):
    fleet = with_role
    fleet.write("roles/own/vars/more.yml", {"loaded": "{{ 6 * 7 }}"})
    setting = [{"set_fact": {"chosen": "a"}}, {"command": "echo b", "register": "said"}]
    fleet.write("roles/own/tasks/main.yml", [*setting, {"include_vars": "more.yml"}])
    fleet.write(
        "roles/own/tasks/later.yml", [{"debug": {"msg": "TRACE {{ chosen }}{{ said.stdout }}{{ loaded }}"}}]
    )
    first, later = ({"include_role": {"name": "own", "tasks_from": name}} for name in ("main", "later"))
    fleet.template(upgrade_tasks=[in_step(0, first), in_step(2, BREAK, later)])
    fleet.fails(broken=["h1"])
    assert fleet.run().trace == ["ab42"]
    assert fleet.journal("h1")["variables"] == {}
