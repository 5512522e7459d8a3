---
- name: Upgrade
  ansible.builtin.import_playbook: upstep.openstack.upgrade
