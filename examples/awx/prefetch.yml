---
- name: Download what a run will need
  ansible.builtin.import_playbook: upstep.openstack.prefetch
