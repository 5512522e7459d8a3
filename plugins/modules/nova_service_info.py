"""Lists nova's services, or waits until a host's have reported in."""

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_service_info
short_description: List nova's services, or wait until a host's have reported in
description:
  - Without O(names), lists every service.
  - With O(names), waits until each of O(binaries) on that host is C(up) and has updated its record
    twice more.
author: The Upstep maintainers
extends_documentation_fragment: [upstep.openstack.nova]
options:
  names:
    description: The names that the host may have in nova. The first that has a service is used.
    type: list
    elements: str
  binaries:
    description: The services to wait for.
    type: list
    elements: str
    default: [nova-compute]
  timeout:
    description: Seconds to wait.
    type: float
    default: 300
  interval:
    description: Seconds between two questions to nova.
    type: float
    default: 2
"""

EXAMPLES = r"""
- name: Wait until a restarted compute reports in
  upstep.openstack.nova_service_info:
    names: [compute-0.localdomain]
  delegate_to: localhost
"""

RETURN = r"""
services:
  description: The records as nova's C(os-services) gives them.
  type: list
  elements: dict
  returned: success
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.errors import UpstepError
from ..module_utils._drivers.nova.api import Api
from ..module_utils._drivers.nova.service import await_heartbeats


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "cloud": {"type": "str"},
            "names": {"type": "list", "elements": "str"},
            "binaries": {"type": "list", "elements": "str", "default": ["nova-compute"]},
            "timeout": {"type": "float", "default": 300},
            "interval": {"type": "float", "default": 2},
        },
        supports_check_mode=True,
    )
    options = dict(module.params)
    try:
        api = Api(options.pop("cloud"))
        services = await_heartbeats(api, **options) if options["names"] else api.services()
    except UpstepError as error:
        module.fail_json(msg=str(error))
    module.exit_json(changed=False, services=services)


if __name__ == "__main__":
    main()
