---
- name: Fast-forward upgrade
  ansible.builtin.import_playbook: _run.yml
  vars:
    __upstep_workflow: fast_forward
