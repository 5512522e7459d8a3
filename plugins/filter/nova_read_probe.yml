---
DOCUMENTATION:
  name: nova_read_probe
  short_description: Read what the installed nova says of itself
  version_added: 0.1.0
  author: The Upstep maintainers
  description:
    - Internal to this collection's nova roles, and may change in any release.
  options:
    _input:
      description: The registered result of the probe.
      type: raw
      required: true

EXAMPLES: |
  answer: "{{ probed | upstep.openstack.nova_read_probe }}"

RETURN:
  _value:
    description: The probe's answer, or C(error) with the reason that there is none.
    type: dict
