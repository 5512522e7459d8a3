---
# `always` goes on single tasks throughout this role. On a block it would wake the templates' `never` tasks.
- name: Read the plan
  upstep.openstack.run_control:
    operation: start
    workflow: "{{ __upstep_workflow | default('') }}"
    rendered: "{{ __upstep_rendered | default('') }}"
  run_once: true
  tags: [always]
