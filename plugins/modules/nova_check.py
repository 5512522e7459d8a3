"""Documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: nova_check
short_description: Judge facts about nova, for this collection's nova roles
description:
  - Fails with every reason to stop and its fix, and shows the rest as warnings. It contacts no host.
  - The facts are internal and may change in any release. Use the roles.
author: The Upstep maintainers
options:
  check:
    description: The name of the check.
    type: str
    required: true
  facts:
    description: What that check judges.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Judge the registered result of nova-status upgrade check
  upstep.openstack.nova_check:
    check: upgrade_check
    facts:
      result: "{{ status }}"
"""

RETURN = ""
