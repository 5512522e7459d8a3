---
- name: The whole of a minor update
  ansible.builtin.import_playbook: _run.yml
  vars:
    __upstep_workflow: minor_update
