---
- name: External upgrade
  ansible.builtin.import_playbook: _begin.yml
  vars:
    __upstep_workflow: external_upgrade

- name: Roll
  ansible.builtin.import_playbook: _roll.yml
