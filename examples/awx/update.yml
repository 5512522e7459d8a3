---
- name: Minor update
  ansible.builtin.import_playbook: upstep.openstack.update
