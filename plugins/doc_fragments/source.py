"""Options that the modules for templates share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  templates:
    description:
      - TripleO template trees. Each later one is laid over those before it.
      - The first one's registry, roles and networks load by default.
    type: list
    elements: path
    default: []
  services:
    description:
      - Service templates, which together form one role. Without any, the roles of the roles file are read.
      - A relative path is looked for in the trees, then in the working directory.
    type: list
    elements: path
    default: []
  environments:
    description: Heat environment files, or folders of them. Later ones win.
    type: list
    elements: path
    default: []
  environment_directories:
    description:
      - Folders whose C(*.yaml) files are read, sorted, before O(environments).
      - With a tree, C(~/.tripleo/environments) comes before them and C($TRIPLEO_ENVIRONMENT_DIRECTORY) after.
    type: list
    elements: path
    default: []
  plan_environment_file:
    description: The plan environment. The default is the tree's C(plan-environment.yaml).
    type: path
  answers_file:
    description:
      - A deploy command's answers file.
      - Its environments come before O(environments).
      - Its tree, roles and networks count where no option names any.
    type: path
  roles_file:
    description: The roles file. The default is the tree's C(roles_data.yaml).
    type: path
  networks_file:
    description: The networks file. The default is the tree's C(network_data.yaml).
    type: path
  config_dir:
    description:
      - A config-download folder, as C(openstack overcloud config download) writes it.
      - Alone it is the source. Beside templates it gives resolved values and converge.
    type: path
  roles:
    description: Read only these roles of the roles file.
    type: list
    elements: str
    default: []
  parameters:
    description:
      - Heat parameters, which beat every other value.
      - They may be secret, so they are not sent to syslog or shown in the invocation.
    type: dict
    default: {}
  map_paths:
    description: Read paths under each key from the folder that is its value.
    type: dict
    default: {}
  hosts:
    description: The host pattern for O(services). A role from a roles file runs on the group of its name.
    type: str
    default: all
  external_hosts:
    description: The host pattern for the external task lists.
    type: str
    default: undercloud:Undercloud
  workflows:
    description: The workflows to plan. One in which no role has a task is left out.
    type: list
    elements: str
    choices: [upgrade, update, fast_forward, external_upgrade, external_update]
    default: [upgrade, update, fast_forward, external_upgrade, external_update]
  dialect:
    description:
      - What becomes of a task with no step. With V(tags) it never runs; with V(conditions)
        it runs at every step.
      - By default a list with any condition on C(step) has the second.
    type: str
    choices: [tags, conditions]
  max_step:
    description: Leave out the steps above this one.
    type: int
  accept:
    description: The ids of lint rules whose findings may pass.
    type: list
    elements: str
    default: []
attributes:
  check_mode:
    description: Can run in check mode, and then changes nothing.
    support: full
requirements:
  - Python 3.10 or later
  - PyYAML
  - Jinja2
  - yaql, for templates that use it
notes:
  - Run it on the controller, with C(ansible_python_interpreter) set to C(ansible_playbook_python).
  - In a task, the working directory is the playbook's folder.
"""
