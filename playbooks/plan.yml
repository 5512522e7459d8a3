---
- name: Show the plan
  hosts: localhost:all
  gather_facts: false
  run_once: true
  tags: [always]
  tasks:
    - name: Read the templates
      upstep.openstack.run_control:
        operation: plan
      register: __upstep_plan

    - name: Hand the digests on, so that later jobs refuse any other plan
      ansible.builtin.set_stats:
        data:
          upstep_approved_digest: "{{ __upstep_plan.digests }}"
        aggregate: false
