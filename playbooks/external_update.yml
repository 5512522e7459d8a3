---
- name: External update
  ansible.builtin.import_playbook: _run.yml
  vars:
    __upstep_workflow: external_update
