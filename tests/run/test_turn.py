"""Each role's rendered turn.yml reads as a host's whole turn, and is what runs."""

import pytest
import yaml
from support.cli import upstep
from support.fleet import service, traced


@pytest.fixture
def turn(fleet):
    stop = {
        "when": ["step|int == 1", "stops | default(false)"],
        "service": {"name": "widgetd", "state": "stopped"},
    }
    fleet.template(upgrade_tasks=[stop, traced("work", 2)], post_upgrade_tasks=[traced("post", 0)])
    assert upstep("render", "widget.yaml", "--dest", "out", cwd=fleet.folder).returncode == 0
    (path,) = fleet.folder.glob("out/upgrade/*/turn.yml")
    return path


def test_it_has_guards_steps_converge_restart_and_gate_in_order(turn):
    assert [entry["vars"]["__upstep_stage"] for entry in yaml.safe_load(turn.read_text())] == [
        *("ready", "before host", "leave", "upgrade_tasks step 1", "upgrade_tasks step 2", "prepare"),
        *("converge", "reboot", "restart", "post_upgrade_tasks step 0"),
        *("restore", "health", "verify", "rejoin", "after host"),
    ]
    assert "# Stops widgetd.\n- name: upgrade_tasks step 1\n" in turn.read_text()


def test_a_run_takes_its_entries_from_it(fleet, turn):
    (turn.parent / "other.yml").write_text(yaml.safe_dump([traced("other")]))
    turn.write_text(turn.read_text().replace(": upgrade-step2.yml", ": other.yml"))
    assert fleet.run(playbook="out/upgrade.yml").trace == ["h1:other", "h1:post"]


def test_the_module_renders_the_same_turn_as_the_command(fleet):
    fleet.write("ceph.yaml", service("ceph_osd", upgrade_tasks=[traced("work", 1)]))
    assert upstep("render", "ceph.yaml", "--dest", "out", cwd=fleet.folder).returncode == 0
    arguments = f"services={fleet.folder}/ceph.yaml dest={fleet.folder}/other"
    fleet.command(
        ["ansible", "-i", "inventory.yml", "h1", "-m", "upstep.openstack.upgrade_playbook", "-a", arguments]
    )
    ours, modules = (
        next(fleet.folder.glob(f"{it}/upgrade/*/turn.yml")).read_text() for it in ("out", "other")
    )
    assert ours == modules and "By default: ceph." in ours


@pytest.mark.parametrize(
    "edit",
    [lambda it: [*it, traced("own")], lambda it: it[::-1], lambda it: it[:4] + it[5:], lambda it: it[:8]],
)
def test_an_edit_that_no_journal_could_follow_is_refused(fleet, turn, edit):
    turn.write_text(yaml.safe_dump(edit(yaml.safe_load(turn.read_text()))))
    refused = fleet.fails(playbook="out/upgrade.yml")
    assert refused.says("turn.yml", "Render again") and not refused.trace
