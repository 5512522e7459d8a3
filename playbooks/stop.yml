---
# The run finds the request when it next writes a journal, so the two need share no files.
- name: Ask the run that holds these hosts to start no further host
  hosts: "{{ upstep_hosts | default('all', true) }}"
  strategy: linear
  gather_facts: false
  ignore_unreachable: true
  tags: [always]
  tasks:
    - name: Leave out the excluded hosts
      ansible.builtin.import_role:
        name: upstep.openstack._run
        tasks_from: leave_excluded

    - name: Leave the request on each host that is locked
      upstep.openstack.host_journal:
        operation: stop
      become: "{{ __upstep_become }}"
      register: __upstep_stop

    - name: Fail if no run was found # noqa: run-once[task]
      ansible.builtin.assert:
        that: ansible_play_hosts | map('extract', hostvars, '__upstep_stop') | select('changed') | list | length > 0
        fail_msg: No run holds any of these hosts.
        success_msg: The hosts that are under way will finish, and no other will start.
      run_once: true
      when: not ansible_check_mode
