---
- name: Look at every host
  become: "{{ __upstep_become }}"
  block:
    - name: Learn its facts and variables
      ansible.builtin.import_tasks: facts.yml

    - name: Read the journal
      upstep.openstack.host_journal:
        operation: survey
      register: __upstep_survey
      tags: [always]

    - name: Supply TripleO's variables and those of finished steps
      ansible.builtin.include_vars: "{{ __upstep_survey.variables }}"
      no_log: true
      tags: [always]

    - name: Run the drivers' checks
      ansible.builtin.include_role:
        name: "{{ __upstep_check }}"
        tasks_from: preflight
      loop: "{{ __upstep_survey.checks }}"
      loop_control:
        loop_var: __upstep_check
  rescue:
    - name: Note what is wrong
      upstep.openstack.host_journal:
        operation: survey
        failed: true
      tags: [always]

- name: Decide whether to start
  upstep.openstack.run_control:
    operation: approve
  run_once: true
  tags: [always]
