"""Config-download folders, as `openstack overcloud config download` writes them, from the corpus's trees.

The playbooks, task lists and data are the tree's own. Only what comes from outside the tree is made up: the
files that the corpus leaves out, each host's deployments, and the tasks that apply those.
"""

import json

from . import inventories, layouts, releases
from .overcloud import Overcloud, server_id

INVENTORY = "tripleo-ansible-inventory.yaml"
_EARLY = ("queens", "rocky")
_STEP_FILES = {"upgrade_tasks": 6, "deploy_steps_tasks": 6, "update_tasks": 6, "post_update_tasks": 4}
_APPLY_A_DEPLOYMENT = [
    {
        "name": "Copy deployment {{ item }}",
        "copy": {
            "content": "{{ lookup('file', [tripleo_role_name, inventory_hostname, item] | join('/')) }}",
            "dest": "/var/lib/tripleo-deployment-{{ item }}",
            "mode": "0600",
        },
        "become": True,
    }
]


def build(
    release,
    folder,
    hosts,
    *,
    overlays=(),
    roles_file=None,
    environments=None,
    parameters=None,
    host_variables=None,
    already_run=True,
):
    """Write a folder, with its inventory, and return its path.

    ``hosts`` maps each role to its hosts' names; other roles of the roles file are left out.
    ``environments`` are paths, or names within the trees; by default, those of Heat's answers.
    A password or an image that nothing sets is made up.
    ``host_variables`` adds to the inventory's entries, the undercloud's too: how to connect, above all.
    ``already_run`` adds group_vars/overcloud.json, which later releases write when a playbook first runs.
    """
    cloud = Overcloud(
        [releases.CORPUS / release / "tree", *overlays],
        hosts,
        roles_file=roles_file,
        environments=releases.environments(release) if environments is None else environments,
        parameters=parameters,
    )
    early = release in _EARLY
    for role, data in cloud.output("RoleData").items():
        _write_role(folder / role, data, early)
    _write_top(folder, cloud.output("RoleConfig"), early)
    _write_variables(folder, cloud, early)
    layouts.write(
        folder / INVENTORY, inventories.inventory(cloud, early=early, host_variables=host_variables or {})
    )
    if already_run and not early:
        all_nodes = json.dumps(inventories.all_nodes(cloud), sort_keys=True, indent=4)
        _write(folder / "group_vars" / "overcloud.json", all_nodes)
    return folder


def _write(path, content):
    """Text as it is; data with sorted keys, which puts `name` and `when` among a task's other keys."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        path.write_text(content)
    else:
        layouts.write(path, json.loads(json.dumps(content)), sort_keys=True)
    path.chmod(0o600)


def _write_steps(folder, key, tasks, count):
    for step in range(count):
        _write(folder / f"{key}_step{step}.yaml", layouts.in_step(tasks, step))


def _write_role(folder, data, early):
    for key, value in data.items():
        if key == "step_config":
            _write(folder / "step_config.pp", value)
        elif key not in ("external_deploy_tasks", "ansible_group_vars"):
            if early and "upgrade_tasks" in key:
                value = layouts.queens_order(value)
                play = {"name": f"{folder.name} playbook", "hosts": folder.name, "tasks": value}
                _write(folder / f"{key}_playbook.yaml", [play])
            if not early and key in _STEP_FILES:
                _write_steps(folder, key, value, _STEP_FILES[key])
            _write(folder / f"{key}.yaml", value)
    if early:
        _write(folder / "deployments.yaml", _APPLY_A_DEPLOYMENT)


def _write_top(folder, config, early):
    for name, content in config.items():
        _write(folder / (name if "." in name else f"{name}.yaml"), content)
    if not early:
        _write_steps(folder, "external_deploy_steps_tasks", config["external_deploy_steps_tasks"], 6)
    _write(folder / "deployments.yaml", _APPLY_A_DEPLOYMENT)


def _write_variables(folder, cloud, early):
    role_data, group_vars = cloud.output("RoleData"), cloud.output("RoleGroupVars") or {}
    role_comes_first = "'_pre_deployments'" in cloud.output("RoleConfig")["deploy_steps_playbook"]
    (folder / "host_vars").mkdir()
    for role, hosts in cloud.hosts.items():
        lists = {"pre_deployments": [f"{role}Deployment"], "post_deployments": ["ExtraConfigPost"]}
        deployments = {f"{role}_{key}" if role_comes_first else f"{key}_{role}": lists[key] for key in lists}
        variables = {**role_data[role].get("ansible_group_vars", {}), **group_vars.get(role, {})}
        if hosts:
            _write(folder / "group_vars" / role, {**deployments, **variables} if early else variables)
        for host in hosts:
            for (name,) in lists.values():
                deployment = {"group": "script", "config": "#!/bin/sh\n", "id": server_id(f"{name}.{host}")}
                _write(folder / role / host / name, {name: deployment})
            if not early:
                own = inventories.host_vars(cloud, role, host)
                _write(folder / "host_vars" / host, {f"pre_network_{role}": [], **deployments, **own})
    if (all_nodes := cloud.output("AllNodesConfig")) is not None:
        _write(folder / "group_vars" / "overcloud.yaml", all_nodes)
