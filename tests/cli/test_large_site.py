"""A folder whose variables list the whole fleet, with its own inventory."""

import json
import os
import subprocess

import pytest
import yaml
from support.cli import refusal, upstep_json
from support.cores import CORES, program
from support.small_folder import write_folder

HOSTS = [f"overcloud-novacompute-{number}" for number in range(1000)]
# The limit is on the address space, which is more than the memory in use.
WITHIN_500_MB = ["sh", "-c", 'ulimit -v 488000 && exec "$@"', "sh"]


def site(path, hosts, services, **files):
    names = [f"{host}.internalapi.cloud.example.com" for host in hosts]
    lists = {f"service_{number}_node_names": names for number in range(services)}
    groups = {"Compute": {"hosts": dict.fromkeys(hosts)}, "overcloud": {"children": {"Compute": {}}}}
    files = {
        "inventory.yaml": yaml.dump(groups, sort_keys=False),
        "group_vars/overcloud.json": json.dumps(lists, indent=4),
        **files,
    }
    write_folder(path, files, roles=["Compute"])
    return ["plan", "--config-dir", path, "--workflow", "update", "--format", "json"]


def batches(plan):
    return plan["workflows"][0]["roles"][0]["rollout"]["batches"]


@pytest.mark.parametrize("core", CORES)
def test_the_hosts_share_one_copy_of_the_lists(tmp_path, core):
    """A copy for each host would be 700 MB as text alone."""
    plan = site(tmp_path, HOSTS, services=10)
    command = [*WITHIN_500_MB, program(core, "upstep"), *plan, "-i", tmp_path / "inventory.yaml"]
    done = subprocess.run([*command, "--batch", "999"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert batches(json.loads(done.stdout)) == [HOSTS[:1], HOSTS[1:]]


def test_the_lists_may_pass_the_limits_for_a_template(tmp_path):
    plan = site(tmp_path, HOSTS, services=120)
    assert (tmp_path / "group_vars/overcloud.json").stat().st_size > 4 * 2**20
    assert upstep_json(*plan)["workflows"][0]["roles"][0]["name"] == "Compute"


def test_a_folders_variables_still_have_a_limit(tmp_path):
    levels = [f"a{at}: &a{at} [{', '.join([f'*a{at - 1}'] * 10)}]" for at in range(1, 9)]
    plan = site(tmp_path, HOSTS[:1], 1, **{"group_vars/all.yml": "\n".join(["a0: &a0 x", *levels])})
    assert "limit of 2,000,000 values" in refusal(*plan)


@pytest.mark.parametrize("core", CORES)
def test_variables_come_as_in_a_play(tmp_path, core):
    """A host's beat its group's, and those the parent group's. They may come from a vault or a plugin."""
    (tmp_path / "password").write_text("open\n")
    environment = {
        "ANSIBLE_VAULT_PASSWORD_FILE": tmp_path / "password",
        "LC_ALL": "C.UTF-8",
        "HOME": tmp_path,
    }
    encrypt = [program(core, "ansible-vault"), "encrypt_string", "west", "--name", "rack"]
    secret = subprocess.run(encrypt, env=environment, input="", capture_output=True, text=True, check=True)
    files = {
        "group_vars/overcloud.yml": {"rack": "nowhere", "upstep_batch": 1, "upstep_domain": "rack"},
        "group_vars/Compute": "rack: east\nupstep_batch: 9\nlogin: hunter2hunter2\nserial: 1\n",
        "host_vars/a": secret.stdout,
        "host_vars/c": {"rack": "{{ hostvars.a.rack }}"},
        "host_vars/e": {"rack": "{{ never_set }}"},
        "spare.yml": {"plugin": "constructed", "groups": {"spare": "inventory_hostname == 'e'"}},
    }
    plan = site(tmp_path, list("abcde"), 1, **files)
    options = ["-i", "inventory.yaml", "-i", "spare.yml", "--limit", "!spare", "--canary", "0"]
    environment |= {key: value for key, value in os.environ.items() if key.endswith("PATH")}
    command = [program(core, "upstep"), *plan, *options]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert batches(json.loads(done.stdout)) == [["a", "c"], ["b", "d"]]
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"host_vars/a": "$ANSIBLE_VAULT;1.1;AES256\n00\n"}, [], "ANSIBLE_VAULT_PASSWORD_FILE"),
        ({}, ["--limit", "@absent"], "absent"),
        ({"host_vars/a": {"upstep_batch": "{{ hostvars.b.never_set }}"}}, [], "upstep_batch cannot be read"),
    ],
)
def test_what_ansible_cannot_read_is_refused(tmp_path, files, options, cause):
    plan = site(tmp_path, ["a", "b"], 1, **files)
    assert cause in refusal(*plan, "-i", tmp_path / "inventory.yaml", *options)
