from pathlib import Path

import pytest
from support.cli import upstep
from support.fleet import Fleet, traced

VENVS = Path(__file__).parents[2] / ".venvs"


def render(fleet, *options):
    done = upstep("render", "widget.yaml", "--dest", "out", *options, cwd=fleet.folder)
    assert done.returncode == 0, done.stderr
    return "out/upgrade.yml"


@pytest.mark.parametrize("core", ["oldest", "newest"])
def test_a_rendered_playbook_resumes_what_the_collections_began(tmp_path, core):
    if not (VENVS / core).is_dir():
        pytest.skip(f"needs .venvs/{core}, which `make setup-tests` builds")
    fleet = Fleet(tmp_path, VENVS / core)
    fleet.inventory(nodes=["h1", "h2"])
    fleet.template(
        upgrade_batch_tasks=[traced("early", 1)],
        upgrade_tasks=[
            traced("start", 3),
            traced("stop", 1, register="stopped"),
            traced("use", when=["step|int == 3", "stopped is succeeded"]),
        ],
    )
    first = fleet.fails(fail_at=["h1:start"])
    assert first.trace == ["h1:early", "h2:early", "h1:stop", "h1:start"]
    assert first.hosts["h1"]["origin"].startswith("widget.yaml:")
    playbook = render(fleet)
    (tmp_path / "widget.yaml").unlink()
    second = fleet.run(playbook=playbook)
    assert second.trace == ["h1:start", "h1:use", "h2:stop", "h2:start", "h2:use"]
    assert not second.says("WARNING")


def test_list_tasks_shows_the_steps(fleet):
    fleet.template(upgrade_tasks=[traced("start-it", 3), traced("stop-it", 1)])
    output = fleet.run("--list-tasks", playbook=render(fleet)).output
    assert 0 < output.index("stop-it") < output.index("start-it")


def test_a_vault_supplies_hidden_values(fleet):
    write = {
        "when": "step|int == 1",
        "copy": {"dest": f"{fleet.folder}/got", "content": {"get_param": "Key"}},
    }
    fleet.template({"Key": {"type": "string", "hidden": True, "default": "s3cret"}}, upgrade_tasks=[write])
    playbook = render(fleet, "--vault")
    assert not any("s3cret" in path.read_text() for path in fleet.folder.glob("out/**/*.*"))
    assert fleet.fails(playbook=playbook).says("upstep_secret_Key is missing")
    fleet.run(playbook=playbook, upstep_secret_Key="vaulted")
    assert (fleet.folder / "got").read_text() == "vaulted"
