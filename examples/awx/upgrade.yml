---
- name: Major upgrade
  ansible.builtin.import_playbook: upstep.openstack.upgrade
