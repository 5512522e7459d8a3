"""Live-migrates every server off a compute host."""

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_migrate_servers
short_description: Live-migrate every server off a compute host
description:
  - Lets nova's scheduler choose each destination, and returns once the host is empty and no migration from or
    to it is under way. Disable the host first, with M(upstep.openstack.nova_service).
  - Fails before it moves any server if one is in a state that cannot be live-migrated, and at the first
    server
    for which there is no room or whose migration fails.
author: The Upstep maintainers
extends_documentation_fragment: [upstep.openstack.nova]
options:
  host:
    description: The host's name in nova.
    type: str
    required: true
  parallel:
    description: How many servers move at a time.
    type: int
    default: 1
  leave_stopped:
    description: Whether stopped and suspended servers, which cannot be live-migrated, may stay.
    type: bool
    default: false
  timeout:
    description: Seconds for the whole host.
    type: float
    default: 3600
  interval:
    description: Seconds between two questions to nova.
    type: float
    default: 2
"""

EXAMPLES = r"""
- name: Empty a compute
  upstep.openstack.nova_migrate_servers:
    host: compute-0.localdomain
  delegate_to: localhost
"""

RETURN = r"""
moved:
  description: The ids of the servers that were moved, or in check mode would be.
  type: list
  elements: str
  returned: success
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.errors import UpstepError
from ..module_utils._drivers.nova.api import Api
from ..module_utils._drivers.nova.drain import Drain


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "cloud": {"type": "str"},
            "host": {"type": "str", "required": True},
            "parallel": {"type": "int", "default": 1},
            "leave_stopped": {"type": "bool", "default": False},
            "timeout": {"type": "float", "default": 3600},
            "interval": {"type": "float", "default": 2},
        },
        supports_check_mode=True,
    )
    options = module.params
    if options["parallel"] < 1:
        module.fail_json(msg="parallel (upstep_nova_migrate_parallel) must be 1 or more.")
    try:
        drain = Drain(Api(options["cloud"]), options["host"], options["parallel"], options["leave_stopped"])
        if module.check_mode:
            moved = drain.preview()
        else:
            moved = drain.run(timeout=options["timeout"], interval=options["interval"])
    except UpstepError as error:
        module.fail_json(msg=str(error))
    module.exit_json(changed=bool(moved), moved=moved)


if __name__ == "__main__":
    main()
