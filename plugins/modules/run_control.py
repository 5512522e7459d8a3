"""Documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: run_control
short_description: Steer a run, for this collection's playbooks
version_added: 0.1.0
author: The Upstep maintainers
description:
  - Reads the plan, opens and approves a run, and settles the report for C(status). It contacts no host.
  - It is internal, and may change in any release. Use the playbooks.
options:
  operation:
    description: The part of the run.
    type: str
    required: true
  workflow:
    description: The workflow to compile from the run's variables.
    type: str
  rendered:
    description: The folder of a rendered workflow, in place of O(workflow).
    type: str
"""

EXAMPLES = r"""
- name: Show the plan
  upstep.openstack.run_control:
    operation: plan
"""

RETURN = ""
