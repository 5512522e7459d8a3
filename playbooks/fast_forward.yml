---
- name: Fast-forward upgrade
  ansible.builtin.import_playbook: _begin.yml
  vars:
    __upstep_workflow: fast_forward

- name: Roll
  ansible.builtin.import_playbook: _roll.yml
