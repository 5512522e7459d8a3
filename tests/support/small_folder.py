"""A small config-download folder in Train's layout, whose tasks only print."""

import yaml

from .fleet import traced

PASSWORD = "Zq7vTk2mWx9RbN4cHs8LdY3fP"


def _steps(file, first, last):
    loop = {"with_sequence": f"start={first} end={last}", "loop_control": {"loop_var": "step"}}
    return {"include_tasks": file, **loop, "tags": ["always"]}


def _for_role(role, file):
    return {"include_tasks": f"{role}/{file}", "when": f"tripleo_role_name == '{role}'", "tags": ["always"]}


def _play(hosts, name, tasks, **keywords):
    return {"hosts": hosts, "name": name, "gather_facts": False, "tasks": tasks, **keywords}


def at_each_step(name):
    """A task that prints its name with the step."""
    fails = f"inventory_hostname ~ ':{name}-' ~ step in fail_at | default([])"
    return {**traced(f"{name}-{{{{ step }}}}"), "name": name, "failed_when": fails}


def _role_files(role):
    return {
        f"{role}/service_names.yaml": ["nova_conductor" if role == "Controller" else "nova_compute"],
        f"{role}/config_settings.yaml": {"nova::db::password": PASSWORD},
        f"{role}/docker_config.yaml": {"step_4": {"nova": {"image": "nova:1"}}},
        f"{role}/update_tasks.yaml": [traced("update", 2)],
        f"{role}/post_update_tasks.yaml": [traced("post-update", 0)],
        f"{role}/upgrade_tasks.yaml": [traced("upgrade", 1)],
        f"{role}/post_upgrade_tasks.yaml": [traced("post-upgrade", 0)],
        f"{role}/host_prep_tasks.yaml": [traced("host-prep")],
        f"group_vars/{role}": {"role_motto": f"of-{role}"},
    }


def _playbooks(roles):
    common = {"import_playbook": "common.yaml", "vars": {"deploy_target_host": "overcloud"}}

    def update(role):
        tasks = [
            {"import_tasks": "hiera_steps_tasks.yaml"},
            _steps("update_steps_tasks.yaml", 0, 5),
            _for_role(role, "host_prep_tasks.yaml"),
            {"import_tasks": "deploy_steps_tasks_step_0.yaml", "vars": {"step": 0}},
            _steps("common_deploy_steps_tasks.yaml", 1, 2),
            _steps("post_update_steps_tasks.yaml", 0, 3),
        ]
        return _play(role, "Run update", tasks, serial=1, vars={"deploy_identifier": 1700})

    def stepped(hosts, name, file, steps):
        imported = [{"import_tasks": file}]
        return [_play(hosts, f"{name} step {step}", imported, vars={"step": str(step)}) for step in steps]

    external_deploy = stepped("Undercloud", "External deploy", "external_deploy_steps_tasks.yaml", (1, 2))
    host_prep = [_for_role(role, "host_prep_tasks.yaml") for role in roles]
    return {
        "common.yaml": [_play("all", "Load global variables", [{"include_vars": "global_vars.yaml"}])],
        "update_steps_playbook.yaml": [common, *map(update, roles)],
        "upgrade_steps_playbook.yaml": [_play("overcloud", "Up", [_steps("upgrade_steps_tasks.yaml", 0, 5)])],
        "deploy_steps_playbook.yaml": [
            common,
            _play("{{ 'overcloud' }}", "Host prep steps", host_prep, tags=["host_prep_steps"]),
            *external_deploy[:1],
            *stepped("overcloud", "Deploy", "common_deploy_steps_tasks.yaml", (1, 2)),
        ],
        "post_upgrade_steps_playbook.yaml": [
            _play("overcloud", "Post", [_steps("post_upgrade_steps_tasks.yaml", 0, 3)])
        ],
        "external_update_steps_playbook.yaml": [
            common,
            *stepped("Undercloud", "External update", "external_update_steps_tasks.yaml", (0, 1)),
            *external_deploy,
        ],
        **{
            f"{name}_steps_tasks.yaml": [_for_role(role, f"{name}_tasks.yaml") for role in roles]
            for name in ("update", "post_update", "upgrade", "post_upgrade")
        },
    }


_CEPH = {"name": "plan", "when": "step|int == 0", "tags": ["ceph"], "set_fact": {"ceph_play": "rolling"}}
WHOLE = {
    "external_update_steps_tasks.yaml": [
        traced("migrations", 1, tags=["online_upgrade"], when=["step|int == 1", "ceph_play is not defined"]),
        _CEPH,
        traced("ovn", 1, tags=["ovn"]),
    ],
    "external_deploy_steps_tasks.yaml": [
        traced("ceph-{{ ceph_play }}", 2, tags=["ceph"], failed_when="ceph_fails | default(false)"),
        {"import_role": {"name": "tripleo-container-image-prepare"}, "when": "step|int == 1"},
        traced("keystone", 1),
    ],
    "roles/tripleo-container-image-prepare/tasks/main.yml": [
        traced("images", tags=["container_image_prepare"])
    ],
}
"""The changes that give it every part of a minor update."""


def write_folder(path, changes=None, roles=("Controller", "Compute")):
    """`changes` replace files by name; None removes one."""
    files = {
        **_playbooks(roles),
        **{name: content for role in roles for name, content in _role_files(role).items()},
        "global_vars.yaml": {"container_cli": "podman"},
        "hiera_steps_tasks.yaml": [traced("hiera")],
        "deploy_steps_tasks_step_0.yaml": [at_each_step("deploy")],
        "common_deploy_steps_tasks.yaml": [at_each_step("deploy")],
        "external_update_steps_tasks.yaml": [_CEPH],
        "external_deploy_steps_tasks.yaml": [
            {
                **traced("ceph-{{ ceph_play }}", 2, tags=["ceph"]),
                "failed_when": "ceph_fails | default(false)",
            },
            traced("keystone", 1),
        ],
        **(changes or {}),
    }
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            (path / name).unlink(missing_ok=True)
        else:
            (path / name).write_text(content if isinstance(content, str) else yaml.safe_dump(content))
    return path
