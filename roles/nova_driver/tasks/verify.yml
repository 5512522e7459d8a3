---
- name: Check what converge has left
  ansible.builtin.include_role:
    name: upstep.openstack.nova_preflight
    tasks_from: started
  when: __nova_driver_upgrading | bool and nova_host_facts.kinds | length > 0

- name: Wait until nova reports this host's services up
  ansible.builtin.include_role:
    name: upstep.openstack.nova_health
  vars:
    nova_health_binaries: "{{ nova_host_facts.binaries }}"
  when: nova_host_facts.binaries | length > 0
