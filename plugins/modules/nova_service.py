"""Disables a nova-compute service for an upgrade, or restores it."""

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_service
short_description: Disable a nova-compute service for an upgrade, or restore it
description:
  - Disables the service with a reason that starts with C(upstep:), and later enables it only if it still has
    such a reason. A service that an operator disabled is never touched.
author: The Upstep maintainers
extends_documentation_fragment: [upstep.openstack.nova]
options:
  names:
    description: The names that the host may have in nova. The first that has a service is used.
    type: list
    elements: str
    required: true
  state:
    description: Whether to take the service out of scheduling or to put it back as it was.
    type: str
    choices: [disabled, restored]
    required: true
  reason:
    description: What follows C(upstep:) in the reason.
    type: str
    default: upgrade
"""

EXAMPLES = r"""
- name: Keep new servers off a compute
  upstep.openstack.nova_service:
    names: [compute-0.localdomain]
    state: disabled
  delegate_to: localhost
"""

RETURN = r"""
host:
  description: The host's name in nova.
  type: str
  returned: success
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.errors import UpstepError
from ..module_utils._drivers.nova import service
from ..module_utils._drivers.nova.api import Api


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "cloud": {"type": "str"},
            "names": {"type": "list", "elements": "str", "required": True},
            "state": {"type": "str", "choices": ["disabled", "restored"], "required": True},
            "reason": {"type": "str", "default": "upgrade"},
        },
        supports_check_mode=True,
    )
    try:
        api = Api(module.params["cloud"])
        record = service.find(api.services(), module.params["names"], "nova-compute")
        if module.params["state"] == "disabled":
            changed = service.disable(api, record, module.params["reason"], dry_run=module.check_mode)
        else:
            changed = service.restore(api, record, dry_run=module.check_mode)
    except UpstepError as error:
        module.fail_json(msg=str(error))
    module.exit_json(changed=changed, host=record["host"])


if __name__ == "__main__":
    main()
