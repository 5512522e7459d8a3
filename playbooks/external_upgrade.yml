---
- name: External upgrade
  ansible.builtin.import_playbook: _run.yml
  vars:
    __upstep_workflow: external_upgrade
