---
DOCUMENTATION:
  name: nova_control_interrupted
  short_description: Tell whether a run stopped half-way through the control plane
  version_added: 0.1.0
  author: The Upstep maintainers
  description:
    - Internal to this collection's nova roles, and may change in any release.
  options:
    _input:
      description: Each host's description.
      type: raw
      required: true

EXAMPLES: |
  answer: "{{ hosts | upstep.openstack.nova_control_interrupted }}"

RETURN:
  _value:
    description: Whether nova may be down.
    type: bool
