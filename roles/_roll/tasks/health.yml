---
- name: Hold the host to the health gate # noqa: jinja[invalid] (the lookup answers only in a run)
  ansible.builtin.include_role:
    name: upstep.openstack.health
    rolespec_validate: false
  vars:
    __upstep_health: "{{ lookup('upstep.openstack.schedule', 'checks') }}"
    health_units: "{{ __upstep_health.units }}"
    health_settle: "{{ __upstep_health.settle }}"
    health_ports: "{{ __upstep_health.ports }}"
    health_urls: "{{ __upstep_health.urls }}"
    health_commands: "{{ __upstep_health.commands }}"
    health_timeout: "{{ __upstep_health.timeout }}"
