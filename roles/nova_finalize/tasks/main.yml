---
- name: Look at every host
  become: "{{ __nova_finalize_become }}"
  block:
    - name: Check the variables
      upstep.openstack.nova:
        operation: begin_finalize
      register: __nova_finalize_options

    - name: Read the journal
      ansible.builtin.import_role:
        name: upstep.openstack.journal
      vars:
        journal_workflow: "{{ __nova_finalize_options.workflow | default('upgrade') }}"

    - name: See whether there is a real nova
      upstep.openstack.nova:
        operation: is_real
      register: __nova_finalize_driver

    - name: Find nova
      ansible.builtin.import_role:
        name: upstep.openstack.nova_host
      vars:
        nova_host_probe: "{{ __nova_finalize_driver.real | default(false) }}"

    - name: Find static pins, and work out what this host needs
      upstep.openstack.nova:
        operation: survey_host
        record: "{{ __nova_finalize_record }}"
        real: "{{ __nova_finalize_driver.real }}"
      register: __nova_finalize_host
      check_mode: false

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
      upstep.openstack.nova:
        operation: decide
      run_once: true
      register: __nova_finalize_decided

    - name: Check that the credentials reach nova's API # noqa: run-once[task]
      upstep.openstack.nova_service_info:
        cloud: "{{ lookup('upstep.openstack.setting', 'upstep_nova_cloud') }}"
      run_once: true
      delegate_to: localhost
      vars:
        ansible_connection: local
        ansible_become: false
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
      when: __nova_finalize_decided.check_api
