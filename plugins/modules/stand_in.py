"""Documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: stand_in
short_description: Take the place of a module or a role in a rehearsal
version_added: 0.3.0
author: The Upstep maintainers
description:
  - It is internal, and may change in any release.
options:
  name:
    description: What it stands in for.
    type: str
    required: true
  arguments:
    description: Those of the call.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Update all packages
  upstep.openstack.stand_in:
    name: dnf
    arguments: {name: "*", state: latest}
"""

RETURN = ""
