---
- name: Undo a minor update
  ansible.builtin.import_playbook: upstep.openstack.undo
