---
DOCUMENTATION:
  name: nova_migrations_continue
  short_description: Tell whether the online data migrations must run again
  version_added: 0.1.0
  author: The Upstep maintainers
  description:
    - Internal to this collection's nova roles, and may change in any release.
  options:
    _input:
      description: The registered result of C(nova-manage).
      type: raw
      required: true

EXAMPLES: |
  answer: "{{ migrated | upstep.openstack.nova_migrations_continue }}"

RETURN:
  _value:
    description: Whether that run made progress and left more to do.
    type: bool
