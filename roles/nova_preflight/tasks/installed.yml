---
- name: Find the new nova
  ansible.builtin.import_role:
    name: upstep.openstack.nova_host

- name: Check the new nova, its pin and the version gap
  upstep.openstack.nova:
    operation: check_installed
