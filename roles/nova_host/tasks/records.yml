---
- name: Read nova's service records on a control host # noqa: run-once[task]
  run_once: true
  vars:
    __nova_host_grouped: "{{ nova_host_control_groups | select('in', groups) | map('extract', groups) | select | list }}"
    # In a run over some of the hosts, its own conductors would give another answer each time.
    __nova_host_conductors: >-
      {{ [] if upstep_run.limited | default(ansible_limit is defined) or upstep_hosts | default('all', true) != 'all'
         else ansible_play_hosts | map('extract', hostvars) | selectattr('nova_host_facts', 'defined')
              | selectattr('nova_host_facts.kinds', 'contains', 'conductor') | map(attribute='inventory_hostname') | list }}
  block:
    - name: Choose the control host
      ansible.builtin.set_fact:
        __nova_host_chosen: >-
          {{ nova_host_control or (__nova_host_grouped + [__nova_host_conductors]) | first | sort | first | default('') }}

    - name: Refuse without a control host
      ansible.builtin.assert:
        that: __nova_host_chosen in groups.all
        fail_msg: >-
          Upstep reads nova's service records on a control host, and
          {{ __nova_host_chosen ~ ' is not in the inventory' if __nova_host_chosen else 'cannot tell which to use' }}.
          Fix: set upstep_nova_control_host to the inventory name of a host that runs nova-conductor.
        quiet: true

    - name: Look for the control host's units and containers
      ansible.builtin.command:
        argv: [sh, -s]
        stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/services.sh') }}"
        expand_argument_vars: false
      delegate_to: "{{ __nova_host_chosen }}"
      register: __nova_host_units_there
      changed_when: false
      check_mode: false

    - name: Ask the control host
      vars:
        # The inventory may call nova in another way there than on the host that this task runs for.
        __nova_host_exec: "{{ hostvars[__nova_host_chosen].upstep_nova_exec | default(nova_host_exec) }}"
        __nova_host_python: "{{ hostvars[__nova_host_chosen].upstep_nova_python | default(nova_host_python) }}"
        __nova_host_manage: "{{ hostvars[__nova_host_chosen].upstep_nova_manage | default(nova_host_manage) }}"
        __nova_host_prefix: >-
          {{ (__nova_host_units_there.stdout | upstep.openstack.nova_describe_host([], __nova_host_exec)).prefix }}
      block:
        - name: Read the service records of every cell
          ansible.builtin.command:
            argv: >-
              {{ __nova_host_prefix
                 + ([__nova_host_python, '-'] if __nova_host_python else ['sh', '-c', __nova_host_shebang, __nova_host_manage])
                 + ['--records'] }}
            stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/probe.py') }}"
            chdir: /
            expand_argument_vars: false
          delegate_to: "{{ __nova_host_chosen }}"
          register: __nova_host_records
          changed_when: false
          failed_when: false
          check_mode: false

        - name: Keep the records
          ansible.builtin.set_fact:
            nova_host_fleet: >-
              {{ __nova_host_records | upstep.openstack.nova_read_probe
                 | combine({'control': __nova_host_chosen, 'prefix': __nova_host_prefix}) }}
