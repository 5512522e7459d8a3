---
DOCUMENTATION:
  name: nova_describe_host
  short_description: Tell which of nova's services a host has
  version_added: 0.1.0
  author: The Upstep maintainers
  description:
    - Internal to this collection's nova roles, and may change in any release.
  options:
    _input:
      description: The state of nova's units and containers, as C(systemctl show) prints it.
      type: raw
      required: true

EXAMPLES: |
  answer: "{{ units.stdout | upstep.openstack.nova_describe_host }}"

RETURN:
  _value:
    description: The host's services and units, and what to put before nova's commands.
    type: dict
