---
- name: Find nova on each host
  ansible.builtin.import_role:
    name: upstep.openstack.nova_host

- name: Note how each host stands before the run
  ansible.builtin.set_fact:
    __nova_preflight_host: "{{ nova_host_facts | combine({'interrupted': nova_preflight_interrupted | bool}) }}"

- name: Collect what the hosts have # noqa: run-once[task]
  upstep.openstack.nova:
    operation: count_hosts
  register: __nova_preflight_counted
  run_once: true

- name: Check nova, if any host of the run has it
  when: __nova_preflight_counted.has_nova
  block:
    - name: Read the service records
      ansible.builtin.import_role:
        name: upstep.openstack.nova_host
        tasks_from: records

    - name: Check the service records and the version gap # noqa: run-once[task]
      upstep.openstack.nova:
        operation: check_fleet
      run_once: true

    - name: Check each host and its pin
      upstep.openstack.nova:
        operation: check_host
        pins: "{{ [nova_preflight_pins] | flatten | map('string') | list }}"
      when: nova_host_facts.kinds | length > 0

    # A run that stopped half-way through the control plane has passed these, and may have left nova down.
    - name: Check the running cloud # noqa: run-once[task]
      run_once: true
      when: not __nova_preflight_counted.may_be_down
      block:
        - name: Run nova-status upgrade check
          upstep.openstack.nova:
            operation: check_status
            release: "{{ nova_host_fleet.release }}"
            prefix: "{{ nova_host_fleet.prefix }}"
          delegate_to: "{{ nova_host_fleet.control | default(inventory_hostname) }}"
          check_mode: false

        - name: Check that the credentials reach nova's API
          upstep.openstack.nova_service_info:
            cloud: "{{ nova_preflight_cloud }}"
          delegate_to: localhost
          vars:
            ansible_connection: local
            ansible_become: false
            ansible_python_interpreter: "{{ ansible_playbook_python }}"
