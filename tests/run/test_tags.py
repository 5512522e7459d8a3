"""Nothing that Upstep adds can wake a task that is tagged never."""

import pytest
from support.cli import upstep
from support.fleet import traced

TASKS = [
    traced("check", 0, tags="validation"),
    traced("plain", 1),
    traced("reinstall", 1, tags=["never", "system_upgrade"]),
    {"when": "step|int == 1", "tags": "never,hybrid", "block": [traced("hybrid")]},
]
# Every name of ours that an operator might try as a tag.
OURS = "always,common,step1,upgrade,upgrade_tasks,converge,Services,widget,upstep"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "check plain"),
        ("--tags all", "check plain"),
        ("--tags tagged", "check"),
        ("--tags untagged", "plain"),
        (f"--tags validation,{OURS}", "check"),
        ("--skip-tags validation", "plain"),
        ("--skip-tags system_upgrade", "check plain"),
        ("--tags system_upgrade", "reinstall"),
        ("--tags all,hybrid", "check plain hybrid"),
    ],
)
def test_only_its_own_tag_wakes_a_never_task(fleet, options, expected):
    fleet.template(upgrade_tasks=TASKS)
    assert fleet.run(*options.split()).trace == [f"h1:{name}" for name in expected.split()]


def test_the_same_holds_in_a_rendered_playbook(fleet):
    fleet.template(upgrade_tasks=TASKS)
    assert upstep("render", "widget.yaml", "--dest", "out", cwd=fleet.folder).returncode == 0
    assert fleet.run("--tags", f"validation,{OURS}", playbook="out/upgrade.yml").trace == ["h1:check"]


def test_a_need_of_unselected_never_tasks_blocks_only_the_run_that_selects_them(fleet):
    fleet.template(upgrade_tasks=[traced("plain", 1), traced("{{ absent }}", 1, tags="never,hybrid")])
    assert fleet.run().trace == ["h1:plain"]
    assert fleet.fails("--tags", "hybrid").says("The variable absent is missing")
