---
- name: Choose the pin
  upstep.openstack.nova:
    operation: choose_pins
  register: __nova_driver

- name: Check what converge has left
  ansible.builtin.include_role:
    name: upstep.openstack.nova_preflight
    tasks_from: started
  vars:
    __nova_preflight_wanted: "{{ __nova_driver.pins[-1:] if __nova_driver.known else [] }}"
  when: __nova_driver.upgrading and nova_host_facts.kinds | length > 0

- name: Wait until nova reports this host's services up
  ansible.builtin.include_role:
    name: upstep.openstack.nova_health
  vars:
    nova_health_binaries: "{{ nova_host_facts.binaries }}"
  when: nova_host_facts.binaries | length > 0
