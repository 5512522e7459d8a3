---
- name: Read the journals
  hosts: "{{ upstep_hosts | default('all', true) }}"
  gather_facts: false
  ignore_unreachable: true
  tags: [always]
  tasks:
    - name: Leave out the excluded hosts
      ansible.builtin.import_role:
        name: upstep.openstack._run
        tasks_from: leave_excluded

    - name: Read each host's journals
      upstep.openstack.host_journal:
        operation: statuses
        id: "{{ __upstep_scope.id | string }}"
      become: "{{ __upstep_become }}"
      register: __upstep_read

- name: Settle the report
  hosts: localhost:all
  gather_facts: false
  run_once: true
  tags: [always]
  tasks:
    - name: Sum up
      upstep.openstack.run_control:
        operation: status
      register: __upstep_settled

    - name: Hand the summary on to later jobs
      ansible.builtin.set_stats:
        data:
          upstep_summary: "{{ __upstep_settled.summary }}"
        aggregate: false
