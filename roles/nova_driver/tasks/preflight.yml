---
- name: Choose the pin
  upstep.openstack.nova:
    operation: choose_pins
  register: __nova_driver

- name: Check nova
  ansible.builtin.include_role:
    name: upstep.openstack.nova_preflight
  vars:
    nova_preflight_pins: "{{ [] if upstep_run.state == 'already-done' else __nova_driver.pins }}"
    nova_preflight_upgrading: "{{ __nova_driver.upgrading }}"
    nova_preflight_interrupted: "{{ upstep_run.state in ['interrupted', 'failed', 'paused'] }}"
