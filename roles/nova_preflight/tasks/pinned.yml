---
- name: Read the running services' pins
  ansible.builtin.import_role:
    name: upstep.openstack.nova_host
    tasks_from: pins_read

- name: Check the running services' pins
  upstep.openstack.nova_check:
    check: pinned
    facts:
      printed: "{{ __nova_host_pins_read.stdout_lines }}"
      wanted: "{{ __nova_preflight_wanted | default([]) }}"
      kinds: "{{ nova_host_facts.kinds }}"
      found: "{{ nova_host_facts.units.values() | list }}"
