"""The oldest and the newest supported ansible-core, as `make setup-tests` builds them."""

import json
import subprocess
from pathlib import Path

import pytest

VENVS = Path(__file__).resolve().parents[2] / ".venvs"
CORES = ("oldest", "newest")


def program(core, name):
    path = VENVS / core / "bin" / name
    if not path.exists():
        pytest.skip(f"needs .venvs/{core}, which `make setup-tests` builds")
    return path


def ask(core, question, cases):
    """That core's own answer to each case. The questions are the functions of core_oracle.py."""
    command = [program(core, "python"), "-I", Path(__file__).with_name("core_oracle.py")]
    done = subprocess.run([*command, question], input=json.dumps(cases), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
