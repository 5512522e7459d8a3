---
- name: Look at every host
  become: "{{ __upstep_become }}"
  block:
    - name: Gather facts
      ansible.builtin.setup:
        gather_subset: "{{ upstep_gather_subset | default('all', true) | upstep.openstack.listed }}"
      tags: [always]

    - name: Load the config-download folder's variables
      ansible.builtin.include_tasks: "{{ __upstep_file }}"
      loop: "{{ [lookup('upstep.openstack.schedule', 'setup')] | select | list }}"
      loop_control:
        loop_var: __upstep_file
        label: variables
      tags: [always]

    - name: Read the journal
      upstep.openstack.host_journal:
        operation: survey
      register: __upstep_survey
      tags: [always]

    - name: Supply TripleO's variables and those of finished steps
      ansible.builtin.include_vars: "{{ __upstep_survey.variables }}"
      no_log: true
      tags: [always]

    - name: Check nova
      ansible.builtin.include_role:
        name: upstep.openstack._nova
        tasks_from: preflight
      when: __upstep_survey.nova
  rescue:
    - name: Note what is wrong
      upstep.openstack.host_journal:
        operation: unfit
      tags: [always]

- name: Decide whether to start
  upstep.openstack.run_control:
    operation: approve
  run_once: true
  tags: [always]

- name: Take the lock
  upstep.openstack.host_journal:
    operation: lock
  become: "{{ __upstep_become }}"
  tags: [always]

- name: Confirm the locks
  upstep.openstack.run_control:
    operation: confirm
  run_once: true
  tags: [always]
