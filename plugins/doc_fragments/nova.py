"""Options that the modules for nova's API share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  cloud:
    description:
      - The name of a cloud in C(clouds.yaml), with an admin's credentials.
      - Without it, openstacksdk reads E(OS_CLOUD) and the other C(OS_*) variables.
    type: str
requirements:
  - openstacksdk
notes:
  - Run it on the controller, with C(ansible_python_interpreter) set to C(ansible_playbook_python).
"""
