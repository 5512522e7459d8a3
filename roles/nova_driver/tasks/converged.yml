---
- name: Choose the pin
  upstep.openstack.nova:
    operation: choose_pins
  register: __nova_driver

# A stage of converge may have written Puppet's data, or nova.conf itself, afresh.
- name: Keep the compute RPC version pinned
  ansible.builtin.include_role:
    name: upstep.openstack.nova_upgrade_levels
  vars:
    nova_upgrade_levels_options:
      compute: "{{ __nova_driver.pins | last }}"
  when: __nova_driver.upgrading and nova_host_facts.kinds | length > 0 and __nova_driver.known
