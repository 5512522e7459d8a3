"""Documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: driver_change
short_description: Record in a host's journal what a driver has changed
version_added: 0.2.0
author: The Upstep maintainers
description:
  - For the tasks of a driver. Record a change before you make it, and forget it once you have put it back.
  - The record outlives a crash. The summary and the playbook C(upstep.openstack.status) show it.
options:
  driver:
    description: The driver's name.
    type: str
    required: true
  name:
    description: The change, in words for the operator. Give this or O(changes).
    type: str
  changes:
    description: Several changes at once. Each key is the driver's own, and its value is for the operator.
    type: dict
    version_added: 0.3.0
  state:
    description: Whether to record the change, to forget it, or only to ask.
    type: str
    choices: [present, absent, query]
    default: present
"""

EXAMPLES = r"""
- name: Record that the host is out of the pool
  upstep.openstack.driver_change:
    driver: pool
    name: out of the pool
"""

RETURN = r"""
recorded:
  description: Whether the journal now has the change.
  returned: success
  type: bool
"""
