import json
import re
import subprocess
from itertools import groupby
from pathlib import Path

import pytest
from support.cli import refusal, upstep, upstep_json
from support.cores import CORES, program
from support.fleet import Fleet, traced
from support.plans_shown import HIDDEN, ROOT, SECRET, at, first_role, valid, write_service
from support.shared import SHARED, needs_shared

NOVA = ("plan", "-r", "roles_data.yaml", "-e", "environment.yaml")
EXAMPLE = ROOT / "examples/nova"


@needs_shared
@pytest.mark.parametrize(
    ("options", "level"), [((), "auto"), (("-P", "UpgradeLevelNovaCompute=newton"), "newton")]
)
def test_the_sample_stops_pins_and_starts(options, level):
    sample = SHARED / "samples/nova-compute.yaml"
    done = upstep("plan", sample, *options)
    found = re.findall(rf"step (\d)\n  (\w+) +(.*) \({re.escape(str(sample))}:(\d+)\)", done.stdout)
    assert [(step, kind) for step, kind, _, _ in found] == [("1", "STOP"), ("3", "CHANGE"), ("6", "START")]
    lines = sample.read_text().splitlines()
    assert all(name in lines[int(line) - 1] for _, _, name, line in found)
    assert f"option=compute value={level}\n" in done.stdout


@needs_shared
def test_train_s_plan_follows_the_schema():
    source = ("--templates", "tree", "-e", "tree/environments/docker-ha.yaml", "-e", "site.env.yaml")
    plan = valid(
        upstep_json("plan", *source, "--role", "Controller", "--format", "json", cwd=SHARED / "corpus/train")
    )
    down = [(o["target"], o["stopped_in"], o["started_in"]) for o in first_role(plan)["outages"]]
    assert ("galera", "upgrade_tasks step 2", "upgrade_tasks step 4") in down


@pytest.mark.parametrize("form", ["text", "json", "html"])
def test_secrets_are_masked_unless_asked_for(tmp_path, form):
    path = write_service(
        tmp_path, [at(1, "log in", debug={"msg": {"get_param": "Password"}})], parameters=HIDDEN
    )
    masked, shown = (upstep("plan", path, "--format", form, *more) for more in ((), ("--show-secrets",)))
    assert "********" in masked.stdout and SECRET not in masked.stdout + masked.stderr
    assert SECRET in shown.stdout


def test_equal_input_gives_equal_pages():
    first, second = (upstep(*NOVA, "--format", "html", cwd=EXAMPLE).stdout for _ in range(2))
    assert first == second and "nova_compute" in first


def test_errors_and_missing_parameters_do_not_stop_a_plan(tmp_path):
    tasks = [{"tags": "step1", "debug": {"msg": {"get_param": "Unset"}}}, {"name": "lost", "ping": None}]
    done = upstep("plan", write_service(tmp_path, tasks, parameters={"Unset": {"type": "string"}}))
    assert done.returncode == 0
    assert "NOT SET" in done.stdout and "error no-step" in done.stdout


def test_the_batches_are_those_of_a_real_run(tmp_path):
    fleet = Fleet(tmp_path)
    fleet.roles(
        Compute={"upgrade_tasks": [traced("work", 1)], "upgrade_batch_tasks": [traced("early", 1)]},
        Controller={"upgrade_tasks": [traced("work", 1)]},
    )
    fleet.inventory(Compute=["n3", "n1", "spare", "n2"], Controller=["c2", "c1"])
    fleet.write("group_vars/Compute.yml", {"upstep_batch": "{{ share }}%", "share": 70})
    ran = fleet.run("--limit", "!spare")
    options = ("-r", "roles_data.yaml", "-e", "registry.yaml", "-i", "inventory.yml", "--limit", "!spare")
    plan = valid(upstep_json("plan", *options, "--format", "json", cwd=tmp_path))
    control, compute = (role["rollout"] for role in plan["workflows"][0]["roles"])
    shown = compute["early_batches"]["upgrade_batch_tasks"] + control["batches"] + compute["batches"]
    # A lockstep role has a play for its step, and another for the gate.
    assert (
        shown
        == [hosts for hosts, _ in groupby(ran.batches)]
        == [["n3", "n1"], ["n2"], ["c2", "c1"], ["n3"], ["n1", "n2"]]
    )
    assert plan["digests"]["upgrade"] == ran.report["digest"]
    assert "n3" in upstep("report", "upstep-report.json", cwd=tmp_path).stdout


@pytest.mark.parametrize("core", CORES)
def test_each_core_reads_an_inventory(tmp_path, core):
    (tmp_path / "hosts").write_text("[web]\nw[1:4]\n[db]\nd1\n[all:vars]\nsize=2\nupstep_batch={{ size }}\n")
    path = write_service(tmp_path, [at(1, "work")])
    command = [program(core, "upstep"), "plan", path, "-i", "hosts", "--hosts", "all:!db", "--canary", "0"]
    done = subprocess.run([*command, "--format", "json"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert first_role(json.loads(done.stdout))["rollout"]["batches"] == [["w1", "w2"], ["w3", "w4"]]


def test_a_flag_takes_a_role_as_the_variable_does(tmp_path):
    fleet, tasks = Fleet(tmp_path), {"update_tasks": [traced("work", 1)]}
    fleet.roles(Compute=tasks, Web=tasks)
    fleet.inventory(Compute=["c1", "c2", "c3"], Web={"w1": {"upstep_batch": 2}, "w2": {}})
    options = ("plan", "-r", "roles_data.yaml", "-e", "registry.yaml", "-i", "inventory.yml", "--canary", "0")
    plan = upstep_json(*options, "--batch", "Compute=2", "--format", "json", cwd=tmp_path)
    batches = [role["rollout"]["batches"] for role in plan["workflows"][0]["roles"]]
    assert batches == [[["c1", "c2"], ["c3"]], [["w1"], ["w2"]]]
    assert "The nearest is Compute." in refusal(*options, "--batch", "compute=2", cwd=tmp_path)


def test_an_inventory_with_a_vault_is_read_with_ansible_s_password_file(tmp_path):
    Path(tmp_path, "group_vars").mkdir()
    files = {"hosts": "a\nb\nc\n", "group_vars/all.yml": "upstep_batch: 2\n", "password": "open\n"}
    for name, text in {**files, "ansible.cfg": "[defaults]\nvault_password_file = password\n"}.items():
        (tmp_path / name).write_text(text)
    Fleet(tmp_path).command(["ansible-vault", "encrypt", "group_vars/all.yml"])
    done = upstep("plan", write_service(tmp_path, [at(1, "work")]), "-i", "hosts", cwd=tmp_path)
    assert "batch 1: a (canary)\n  batch 2: b, c\n" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("-i", "absent.ini"), "cannot list the hosts of absent.ini"),
        (("--batch", "2"), "need an inventory"),
        (("-i", "a,b", "--batch", "some"), "--batch is 'some'"),
    ],
)
def test_batches_that_cannot_be_cut_are_refused(tmp_path, options, cause):
    assert cause in refusal("plan", write_service(tmp_path, [at(1, "work")]), *options, cwd=tmp_path)


def test_the_plan_shows_what_would_refuse_the_run(tmp_path):
    fleet = Fleet(tmp_path)
    fleet.roles(Compute={"update_tasks": [traced("work", 1)]})
    fleet.inventory(Compute={"c1": {}, "c2": {"upstep_converge": "none"}, "c3": {}})
    fleet.write("group_vars/Compute.yml", {"upstep_expected_hosts": 4})
    options = ("plan", "-r", "roles_data.yaml", "-e", "registry.yaml", "-i", "inventory.yml")
    plan = valid(upstep_json(*options, "--workflow", "update", "--format", "json", cwd=tmp_path))
    converge, count = first_role(plan)["rollout"]["refusals"]
    assert converge.startswith("c1, c3: Nothing is set to converge it")
    assert count.startswith("The inventory has 3 of its hosts")
    assert "a run is refused: c1, c3: Nothing is set" in upstep(*options, cwd=tmp_path).stdout
