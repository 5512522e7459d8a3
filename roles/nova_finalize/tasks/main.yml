---
- name: Look at every host
  become: "{{ __nova_finalize_become }}"
  block:
    - name: Check the variables
      upstep.openstack.nova_finalize:
        operation: options
      register: __nova_finalize_options

    - name: Read the journal
      ansible.builtin.import_role:
        name: upstep.openstack.journal
      vars:
        journal_workflow: "{{ __nova_finalize_options.workflow | default('upgrade') }}"

    - name: See whether there is a real nova
      upstep.openstack.nova_finalize:
        operation: real
      register: __nova_finalize_driver

    - name: Find nova
      ansible.builtin.import_role:
        name: upstep.openstack.nova_host
      vars:
        nova_host_probe: "{{ __nova_finalize_driver.real | default(false) }}"

    - name: Find static pins, and what an earlier finalize has left to do
      ansible.builtin.command:
        argv: >-
          {{ ['sh', '-s', '--', __nova_finalize_record] + upstep_journal.pin_files
             + nova_upgrade_levels_paths | default('') | upstep.openstack.listed }}
        stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/leftovers.sh') }}"
        expand_argument_vars: false
      register: __nova_finalize_leftovers
      changed_when: false
      check_mode: false

    - name: Work out what this host needs
      upstep.openstack.nova_finalize:
        operation: survey
        # Lines, since core 2.16 would turn text that is all JSON into a map.
        leftovers: "{{ __nova_finalize_leftovers.stdout_lines }}"
        record: "{{ __nova_finalize_record }}"
        real: "{{ __nova_finalize_driver.real }}"
      register: __nova_finalize_host

- name: Decide
  become: "{{ __nova_finalize_become }}"
  any_errors_fatal: true
  block:
    - name: Read nova's service records
      ansible.builtin.include_role:
        name: upstep.openstack.nova_host
        tasks_from: records
      when: __nova_finalize_driver.real

    - name: Refuse unless every host is upgraded # noqa: run-once[task]
      upstep.openstack.nova_finalize:
        operation: decide
      run_once: true
      register: __nova_finalize_decided

    - name: Check that the credentials reach nova's API # noqa: run-once[task]
      upstep.openstack.nova_service_info:
        cloud: "{{ upstep_nova_cloud | default('', true) }}"
      run_once: true
      delegate_to: localhost
      vars:
        ansible_connection: local
        ansible_become: false
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
      when: __nova_finalize_decided.check_api
