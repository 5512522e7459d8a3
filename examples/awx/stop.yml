---
- name: Ask the running job to stop
  ansible.builtin.import_playbook: upstep.openstack.stop
