"""The scenario that users copy, run by the commands that the manual prints."""

import re
from pathlib import Path

import pytest
from support.cli import ENVIRONMENT
from support.containers import LAB, run

ROOT = Path(__file__).parents[2]


@pytest.mark.long
def test_the_copied_scenario_passes(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/molecule.md").read_text(), re.DOTALL)
    (commands,) = (block for block in blocks if "molecule test" in block)
    (tmp_path / "checkout").mkdir()
    (tmp_path / "checkout/examples").symlink_to(ROOT / "examples")
    run(LAB / "build-base.sh")
    environment = {"PATH": ENVIRONMENT["PATH"], "ANSIBLE_HOME": str(tmp_path / "home")}
    result = run("sh", "-ec", f'cd "$0"\n{commands}', tmp_path / "checkout", env=environment)
    assert "2 passed" in result.stdout
