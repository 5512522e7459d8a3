"""Documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: nova_finalize
short_description: Make the decisions of the finalize playbook
description:
  - Internal to the playbook C(upstep.openstack.finalize), and may change in any release. It contacts no host.
author: The Upstep maintainers
options:
  operation:
    description: What to decide. The other arguments depend on it.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Refuse unless every host is upgraded
  upstep.openstack.nova_finalize:
    operation: decide
  run_once: true
"""

RETURN = ""
