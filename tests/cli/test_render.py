import pytest
from support.cli import refusal, upstep
from support.fleet import Fleet, traced


@pytest.fixture
def site(tmp_path):
    fleet = Fleet(tmp_path)
    fleet.template(upgrade_tasks=[traced("stop", 1), traced("start", 3)], update_tasks=[traced("yum", 1)])
    return fleet


def render(site, *options, dest="out"):
    return upstep("render", "widget.yaml", "--dest", dest, *options, cwd=site.folder)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_equal_input_gives_identical_bytes_wherever_it_lies(site, tmp_path):
    assert render(site).stdout.split() == ["out/upgrade.yml", "out/update.yml"]
    upstep("render", tmp_path / "widget.yaml", "--dest", tmp_path / "other", cwd="/")
    assert contents(tmp_path / "out") == contents(tmp_path / "other")


def test_stale_output_goes_and_other_files_stay(site, tmp_path):
    render(site)
    (tmp_path / "out/upgrade/Services/notes.yml").write_text("mine")
    site.template(upgrade_tasks=[traced("stop", 1)])
    assert render(site).returncode == 0
    assert {name for name in contents(tmp_path / "out") if name.endswith(".yml")} == {
        "upgrade.yml",
        "upgrade/steps.yml",
        "upgrade/Services/upgrade-step1.yml",
        "upgrade/Services/turn.yml",
        "upgrade/Services/notes.yml",
    }


def test_one_workflow_leaves_the_others_alone(site, tmp_path):
    render(site)
    before = contents(tmp_path / "out")
    render(site, "--workflow", "update")
    assert contents(tmp_path / "out") == before


def test_a_file_that_upstep_did_not_write_is_never_overwritten(site, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/update.yml").write_text("mine")
    assert "was not written by Upstep" in refusal("render", "widget.yaml", "--dest", "out", cwd=tmp_path)
    assert contents(tmp_path / "out") == {"update.yml": b"mine"}


def test_an_edited_file_is_never_overwritten(site, tmp_path):
    render(site)
    (tmp_path / "out/upgrade.yml").write_text("edited")
    before = contents(tmp_path / "out")
    site.template(upgrade_tasks=[traced("other", 1)])
    assert "was edited" in refusal("render", "widget.yaml", "--dest", "out", cwd=tmp_path)
    assert contents(tmp_path / "out") == before


def test_an_error_finding_writes_nothing_until_accepted(site, tmp_path):
    site.template(upgrade_tasks=[{"when": "step|int == 1", "my_own_module": {}}])
    done = render(site)
    assert (done.returncode, (tmp_path / "out").exists()) == (1, False)
    assert render(site, "--accept", "unknown-module").returncode == 0


def test_a_plan_that_pins_gets_a_playbook_that_lifts_the_pin(site, tmp_path):
    pin = "path=/etc/nova/nova.conf section=upgrade_levels option=compute value=queens"
    site.template(upgrade_tasks=[{"when": "step|int == 3", "ini_file": pin}])
    render(site)
    assert "upstep.openstack.finalize" in (tmp_path / "out/finalize.yml").read_text()
    site.template(upgrade_tasks=[traced("stop", 1)])
    render(site)
    assert not (tmp_path / "out/finalize.yml").exists()
