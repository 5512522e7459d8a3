"""The commands of docs/walkthrough.md, as printed, on a real Pacemaker cluster."""

import os
import re
from pathlib import Path

import pytest
from support.cli import BIN
from support.containers import LAB, run

pytestmark = pytest.mark.long
MANUAL = (Path(__file__).parents[2] / "docs/walkthrough.md").read_text()
# What differs from run to run: times and dates.
VARYING = re.compile(r"\d+(\.\d+)? (s|min)\b( \d+ s)?|\d{4}-\d\d-\d\d")


def plain(line):
    return VARYING.sub("_", " ".join(line.split()))


def test_each_command_prints_what_the_manual_shows(tmp_path):
    blocks = "".join(re.findall(r"```console\n(.*?)```", MANUAL, re.DOTALL))
    commands = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", blocks, re.MULTILINE)
    environment = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    failures, missing = [], []
    try:
        run(LAB / "walkthrough/site.sh", "start", tmp_path, env=environment)
        for command, shown in commands:
            done = run("sh", "-c", f'cd "$0"; {command}', tmp_path, check=False, env=environment)
            print(f"$ {command}\n{done.stdout}")
            failures += [command] * bool(done.returncode)
            printed = map(plain, done.stdout.splitlines())
            # `in` uses up the iterator, so the lines must come in this order.
            missing += [
                line
                for line in map(plain, shown.splitlines())
                if line not in ("", "...") and line not in printed
            ]
    finally:
        run(LAB / "walkthrough/site.sh", "stop", tmp_path)
    assert (failures, missing) == (["upstep run minor_update"], [])
    assert "/run/backup.lock exists" in (tmp_path / "failed.html").read_text()
