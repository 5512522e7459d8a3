---
- name: Choose the pin
  upstep.openstack.nova:
    operation: choose_pins
  register: __nova_driver

- name: Drain the compute
  ansible.builtin.include_role:
    name: upstep.openstack.nova_drain
  vars:
    nova_drain_reason: "{{ upstep_run.id }}"
  when: "'compute' in nova_host_facts.kinds"

# Before the steps: one of them may start the new code, or overwrite the value that is to be recorded.
- name: Pin the compute RPC version
  ansible.builtin.include_role:
    name: upstep.openstack.nova_upgrade_levels
  vars:
    nova_upgrade_levels_options:
      compute: "{{ __nova_driver.pins | last }}"
  when: __nova_driver.upgrading and nova_host_facts.kinds | length > 0
