---
- name: Show the plan
  ansible.builtin.import_playbook: upstep.openstack.plan
