---
- name: Download what a run will need, and change nothing else
  ansible.builtin.import_playbook: _run.yml
  vars:
    __upstep_workflow: "{{ upstep_workflow | default('update', true) }}"
    __upstep_only_prefetch: true
