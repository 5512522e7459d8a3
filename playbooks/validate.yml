---
- name: Run the templates' validations, and change nothing
  ansible.builtin.import_playbook: _run.yml
  vars:
    __upstep_workflow: "{{ upstep_workflow | default('upgrade', true) }}"
    __upstep_validate: true
