---
- name: Minor update
  ansible.builtin.import_playbook: _begin.yml
  vars:
    __upstep_workflow: update

- name: Roll
  ansible.builtin.import_playbook: _roll.yml
