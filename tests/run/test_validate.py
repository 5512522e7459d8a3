"""The playbook validate, and the plan's word on --tags validation,common."""

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import Origin
from ansible_collections.upstep.openstack.plugins.module_utils._plan.analysis.harmless import is_harmless
from ansible_collections.upstep.openstack.plugins.module_utils._plan.syntax.reading import read_task
from ansible_collections.upstep.openstack.plugins.module_utils._plan.validation import (
    only_validations,
    selection_note,
)
from support import releases
from support.fleet import traced
from support.shared import needs_shared

VALIDATE = "upstep.openstack.validate"


@pytest.mark.parametrize(
    ("script", "harmless"),
    [
        ("/usr/bin/systemctl show '{{ item }}' --property ActiveState | grep '\\bactive\\b'", True),
        (
            "set -e\nif systemctl is-enabled a; then\n  systemctl is-active a 2>&1 >/dev/null\nfi",
            True,
        ),
        ('test "nil" == "$(hiera -c /etc/puppet/hiera.yaml a::b)"', True),
        ("docker images | awk '/a.* b/{print $3}' | uniq", True),
        ("if docker ps | grep nova_api; then\n  docker exec nova_api nova-manage db sync\nfi", False),
        ("systemctl is-active a || systemctl start a", False),
        ("systemctl is-active a\nsystemctl stop a", False),
        ("grep a /b >/c", False),
        ("grep a /b >>/dev/null.log", False),
        ("echo $(rm /a)", False),
        ("echo `rm /a`", False),
        ("cat <(rm /a)", False),
        ("awk '{print > \"/a\"}' /b", False),
        ("uniq /a /b", False),
        ("ceph health mute A", False),
        ("A=1 rm /a", False),
        ("{{ program }} status", False),
        ("echo 'open", False),
    ],
)
def test_only_a_script_of_known_readers_is_harmless(script, harmless):
    assert is_harmless(read_task({"shell": script}, service="s", origin=Origin("a.yaml"))) == harmless


def test_it_runs_the_validations_on_all_hosts_and_leaves_no_trace(fleet):
    fleet.inventory(nodes=["h1", "h2"])
    touch = f"touch {fleet.folder}/changed"
    common = [
        {"name": "probe", "command": "echo up", "register": "probe"},
        {"name": "keep", "set_fact": {"seen": "{{ probe.stdout }}"}},
        {"name": "migrate", "command": touch, "register": "migrated"},
    ]
    fleet.template(
        upgrade_tasks=[
            {"when": "step|int == 0", "tags": "common", "block": common},
            traced("check", tags="validation", when=["step|int == 0", "seen == 'up'"]),
            traced("late", tags="validation", when=["step|int == 0", "migrated.rc == 0"]),
            {"name": "odd", "when": "step|int == 0", "tags": "validation", "shell": touch},
            traced("stop", 1),
        ]
    )
    hook = fleet.write("hook.yml", [{"command": touch}])
    fleet.variables |= {"upstep_before_host_tasks": hook, "upstep_converge_tasks": hook}
    failed = fleet.fails(playbook=VALIDATE, fail_at=["h1:check"])
    assert sorted(failed.trace) == ["h1:check", "h2:check"] and failed.says(
        "h1: failed in 'upgrade_tasks step 0'"
    )
    done = fleet.run(playbook=VALIDATE)
    assert done.says("validate 'upgrade': done", "Not validated: 'odd'", "since it needs 'migrate'")
    assert done.report is None and not (fleet.folder / "changed").exists() and not fleet.state("h1").exists()


def test_nothing_to_validate_is_no_success(in_process):
    in_process.template(upgrade_tasks=[traced("stop", 1)])
    in_process.run()
    assert in_process.fails(__upstep_validate=True).says("There is nothing to validate")


@needs_shared
@pytest.mark.parametrize("release", ["queens", "rocky"])
def test_the_plan_says_that_the_tags_migrate_and_validate_runs_every_validation_without(release):
    plan = releases.compilation(release, "--workflow", "upgrade").plan
    assert "which migrates a database with online_data_migrations" in selection_note(plan.procedures[0])
    cut, left_out = only_validations(plan)

    def tasks(procedure, tag):
        return {found.task for _, found in procedure.occurrences() if tag in found.tags}

    assert left_out == [] and tasks(cut.procedures[0], "validation")
    assert tasks(cut.procedures[0], "validation") == tasks(plan.procedures[0], "validation")
    assert not any("migrations" in task.script for task in tasks(cut.procedures[0], "common"))
