"""Documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: host_journal
short_description: Keep a host's lock and journal, for this collection's playbooks
version_added: 0.1.0
author: The Upstep maintainers
description:
  - It is internal, and may change in any release. To read a journal, use the role
    C(upstep.openstack.journal).
options:
  operation:
    description: What to read or record.
    type: str
    required: true
  workflow:
    description: The workflow whose journal to read.
    type: str
  id:
    description: The run whose state to tell.
    type: str
  failed:
    description: A check of pre-flight has failed.
    type: bool
  stage:
    description: The stage that has finished.
    type: str
"""

EXAMPLES = r"""
- name: Read the journal
  upstep.openstack.host_journal:
    operation: status
    workflow: upgrade
"""

RETURN = ""
