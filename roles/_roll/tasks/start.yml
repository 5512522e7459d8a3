---
# `always` goes on single tasks throughout this role. On a block it would wake the templates' `never` tasks.
- name: Read the plan
  upstep.openstack.run_control:
    operation: start
    workflow: "{{ __upstep_workflow | default('') }}"
    rendered: "{{ __upstep_rendered | default('') }}"
  run_once: true
  register: __upstep_start
  tags: [always]

- name: Add the groups that TripleO's inventory has
  ansible.builtin.add_host:
    name: "{{ __upstep_member.name }}"
    groups: "{{ __upstep_member.groups }}"
  loop: "{{ __upstep_start.groups }}"
  loop_control:
    loop_var: __upstep_member
    label: "{{ __upstep_member.name }}"
  changed_when: false
  tags: [always]
