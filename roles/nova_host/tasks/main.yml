---
- name: Look for nova's units and containers, and ask it about itself
  upstep.openstack.nova:
    operation: describe_host
  register: __nova_host_described
  check_mode: false

- name: Keep the description
  ansible.builtin.set_fact:
    nova_host_facts: "{{ __nova_host_described.facts }}"
