"""Documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: cluster
short_description: Ask and change a cluster, for this collection's drivers
version_added: 0.2.0
author: The Upstep maintainers
description:
  - It is internal, and may change in any release.
options:
  driver:
    description: The kind of cluster.
    type: str
    required: true
  operation:
    description: What to ask or do.
    type: str
    required: true
  member:
    description: The host that the task is delegated to.
    type: str
"""

EXAMPLES = r"""
- name: Wait until Pacemaker can spare the host
  upstep.openstack.cluster:
    driver: pacemaker
    operation: ready
"""

RETURN = ""
