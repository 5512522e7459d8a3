---
- name: The whole of a minor update
  ansible.builtin.import_playbook: upstep.openstack.minor_update
