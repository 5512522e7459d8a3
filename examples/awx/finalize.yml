---
- name: Finalize the upgrade
  ansible.builtin.import_playbook: upstep.openstack.finalize
