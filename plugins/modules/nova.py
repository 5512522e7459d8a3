"""Documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: nova
short_description: Ask and judge nova, for this collection's nova roles
version_added: 0.3.0
author: The Upstep maintainers
description:
  - It is internal, and may change in any release. Use the roles.
options:
  operation:
    description: What to ask or decide. It reads its role's variables, and any other arguments depend on it.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Check the new nova, its pin and the version gap
  upstep.openstack.nova:
    operation: check_installed
"""

RETURN = ""
