---
- name: Read the journals
  ansible.builtin.import_playbook: upstep.openstack.status
