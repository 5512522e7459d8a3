"""The site file, and the commands that run playbooks with it."""

import json
import os
import pty
import re
import shlex
import subprocess
import sys

import pytest
import yaml
from support.cli import refusal, upstep, upstep_json
from support.fleet import traced

STEPS = [traced("stop", 1), traced("start", 3)]


def printed_command(result):
    return shlex.split(re.search(r"To resume: (.*)", result.output)[1])


def test_from_init_to_the_end_past_a_stop_and_a_failure(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=["h1", "h2"])
    fleet.template(update_tasks=STEPS)
    assert fleet.command(["upstep", "init", "widget.yaml"]).says("Still missing: upstep_id")
    with (fleet.folder / "upstep.yml").open("a") as site:
        site.write("fail_at: ['h2:stop']\n")

    stopped = fleet.command(
        ["upstep", "run", "update", "--id", "1.10", "--stop-after", "canary"], succeeds=False
    )
    assert (stopped.report["id"], stopped.states) == ("1.10", {"h1": "done", "h2": "untouched"})
    assert printed_command(stopped) == ["upstep", "run", "update", "--id=1.10", "--stop-after=canary"]

    failed = fleet.command(printed_command(stopped), succeeds=False)
    lines = failed.output.splitlines()
    assert failed.states["h2"] == "failed" and len(lines) <= 40 and "TASK" not in failed.output
    assert lines[-1].endswith("add: --skip h2:stop --reason WHY")

    done = fleet.command([*printed_command(failed), "--skip", "h2:stop", "--reason", "By hand, {{ 1 }}"])
    assert [skip["reason"] for skip in done.hosts["h2"]["skipped"]] == ["By hand, {{ 1 }}"]
    assert fleet.command(["upstep", "status"]).says("h1", "1.10")
    assert fleet.command(["upstep", "stop"], succeeds=False).output == "No run holds any of these hosts.\n"


def test_a_run_that_cannot_start_says_why_and_what_follows_two_dashes_goes_to_ansible(fleet):
    fleet.template(update_tasks=STEPS)
    command = ["upstep", "run", "update", "-i", "inventory.yml", "--", "-e"]
    assert fleet.command([*command, "upstep_services=absent.yaml"], succeeds=False).says("absent.yaml")
    given = {**fleet.variables, "fail_at": ["h1:stop"], "db_password": "walrus"}
    failed = fleet.command([*command, json.dumps(given)], succeeds=False)
    assert printed_command(failed)[:6] == ["upstep", "run", "update", "--inventory=inventory.yml", "--", "-e"]
    assert "walrus" not in failed.output


def test_a_terminal_gets_a_live_view_and_then_the_summary(fleet):
    fleet.inventory(nodes=["h1", "h2"])
    wait = f"cd {fleet.folder}; timeout 120 sh -c 'until [ -e seen ]; do sleep 0.1; done'"
    fleet.template(update_tasks=[{"when": "step|int == 1", "raw": wait}])
    fleet.write("upstep.yml", {**fleet.variables, "upstep_inventory": "inventory.yml"})
    (screen, terminal), shown = pty.openpty(), b""
    environment = {**fleet.whole_environment(), "TERM": "xterm", "COLUMNS": "100"}
    command = [f"{sys.prefix}/bin/upstep", "run", "update"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(command, cwd=fleet.folder, env=environment, **streams) as process:
        os.close(terminal)
        while b"Hosts: " not in shown:
            shown += os.read(screen, 4096)
            if all(part in shown for part in (b"0 of 2 done", b"update_tasks step 1", b"1 waiting")):
                (fleet.folder / "seen").touch()
        with pytest.raises(OSError):
            while True:
                os.read(screen, 4096)
    os.close(screen)
    assert process.returncode == 0 and b"Progress:" not in shown


def test_the_plan_reads_the_site_file_and_a_flag_beats_it(fleet):
    fleet.inventory(nodes=["h1", "h2", "h3"])
    fleet.template(update_tasks=STEPS)
    site = {"name": "widget", "upstep_services": "{{ name }}.yaml", "upstep_inventory": "inventory.yml"}
    fleet.write("upstep.yml", {**site, "upstep_batch": 3, "upstep_canary": 0})
    typed = ["widget.yaml", "-i", "inventory.yml", "--canary", "0", "--format", "json"]
    plans = [
        upstep_json("plan", "--format", "json", *more, cwd=fleet.folder) for more in ([], ["--batch", "2"])
    ]
    (fleet.folder / "upstep.yml").unlink()
    assert plans == [upstep_json("plan", *typed, "--batch", size, cwd=fleet.folder) for size in "32"]
    assert plans[0] != plans[1]


def test_the_plan_finds_the_roles_of_the_sites_tripleo_ansible(fleet):
    fleet.template(update_tasks=[{"when": "step|int == 1", "include_role": {"name": "tripleo_thing"}}])
    fleet.write("share/tripleo-roles/tripleo_thing/tasks/main.yml", STEPS[:1])
    site = {**fleet.variables, "upstep_inventory": "inventory.yml"}
    fleet.write("upstep.yml", site)
    assert "tripleo_thing is missing" in upstep("plan", cwd=fleet.folder).stdout
    fleet.write("upstep.yml", {**site, "upstep_tripleo_ansible": "share"})
    assert "tripleo_thing is missing" not in upstep("plan", cwd=fleet.folder).stdout
    assert fleet.command(["upstep", "run", "update"]).states == {"h1": "done"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (b"upstep_id: a\nupstep_batch_size: 2\n", "upstep.yml:2: Upstep has no variable upstep_batch_size"),
        (b"upstep_id: a\nconfig_dir: b\n", "upstep.yml:2: Upstep has no variable config_dir"),
        (b"\xef\xbb\xbf---\r\nupstep_id: 2027.10\r\n", "upstep.yml:2: upstep_id is 2027.1"),
        (b"upstep_id: a\nupstep_id: b\n", "upstep.yml:2: "),
        (b"upstep_batch:\n\tCompute: 2\n", "indent with spaces"),
        (b"upstep_id: a\nupstep_reason: caf\xe9\n", "upstep.yml:2: It is not UTF-8"),
        (b"- upstep_id: a\n", "It has no variables"),
        (b"upstep_id: a\n", "No inventory is named"),
    ],
)
def test_a_site_file_that_cannot_be_obeyed_is_refused(tmp_path, text, said):
    (tmp_path / "upstep.yml").write_bytes(text)
    assert said in refusal("run", "update", cwd=tmp_path)


def test_init_writes_text_as_text_and_overwrites_nothing(fleet):
    fleet.template(
        {"Word": {"type": "string"}}, update_tasks=[traced("stop", 1, vars={"word": {"get_param": "Word"}})]
    )
    assert "absent.yaml" in refusal("init", "absent.yaml", cwd=fleet.folder)
    assert (
        upstep("init", "widget.yaml", "-P", "Word={{ 1 }}", "--id", "010", cwd=fleet.folder).returncode == 0
    )
    site = yaml.load((fleet.folder / "upstep.yml").read_text(), yaml.BaseLoader)
    assert site["upstep_inventory"] == str(fleet.folder / "inventory.yml")
    assert "{{ 1 }}" in json.dumps(upstep_json("extract", cwd=fleet.folder))
    assert "already there" in refusal("init", "widget.yaml", cwd=fleet.folder)


def test_the_shells_completion_knows_the_commands_and_their_options():
    script = upstep("completion", "bash").stdout
    assert all(word in script for word in ("status", "--stop-after", "external_update"))
