"""What pre-flight does for the whole fleet, it does once."""

import re

from ansible_collections.upstep.openstack.plugins.module_utils._rollout.preflight import supplied
from support.fleet import traced
from support.small_folder import write_folder

HOSTS = ["n1", "n2", "n3"]


def test_a_folders_variables_are_loaded_once_and_reach_every_host(fleet_on_each_core):
    fleet = fleet_on_each_core
    loading = [
        {"include_vars": "global_vars.yaml", "no_log": True},
        {"include_vars": "{{ playbook_dir }}/all.json", "when": "not ansible_check_mode|bool"},
        {"include_vars": "{{ inventory_hostname }}.yaml"},
        {"include_vars": "last.yaml", "when": "inventory_hostname == 'n3'"},
    ]
    tasks = [{"name": f"load {number}", **task} for number, task in enumerate(loading)]
    shown = traced(
        "x", 2, debug={"msg": "TRACE {{ inventory_hostname }}:{{ container_cli }},{{ fleet }},{{ own }}"}
    )
    changes = {
        "common.yaml": [{"hosts": "all", "gather_facts": False, "tasks": tasks}],
        "all.json": '{"fleet": "whole"}',
        **{f"{host}.yaml": {"own": host} for host in HOSTS},
        "last.yaml": {"own": "last"},
        "Compute/update_tasks.yaml": [shown],
        "Compute/post_update_tasks.yaml": "[]",
        "hiera_steps_tasks.yaml": "[]",
    }
    fleet.inventory(Compute={host: {"tripleo_role_name": "Compute"} for host in HOSTS})
    fleet.variables["upstep_config_dir"] = str(write_folder(fleet.folder / "download", changes))

    result = fleet.run(
        playbook="upstep.openstack.update", upstep_converge="none", upstep_batch=3, upstep_canary=0
    )

    assert sorted(result.trace) == ["n1:podman,whole,n1", "n2:podman,whole,n2", "n3:podman,whole,last"]
    loads = re.findall(r"^TASK \[.*load \d\].*\n((?:.+\n)*)", result.output, re.MULTILINE)
    assert [text.count("ok: [") for text in loads] == [1, 1, 3, 1]


def test_a_services_names_are_worked_out_once(in_process, monkeypatch):
    asked = []
    monkeypatch.setattr(supplied, "_short_name", lambda host, *_: asked.append(host) or host)
    in_process.inventory(Compute=HOSTS)
    in_process.roles(
        Compute={"upgrade_tasks": [traced("{{ compute_short_node_names | join }}", 1, failed_when=False)]}
    )
    assert in_process.run().trace == [f"{host}:n1n2n3" for host in HOSTS]
    assert asked == HOSTS
