---
- name: Undo a minor update
  ansible.builtin.import_playbook: _run.yml
  vars:
    __upstep_workflow: undo
