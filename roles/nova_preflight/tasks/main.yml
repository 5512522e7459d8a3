---
- name: Find nova on each host
  ansible.builtin.import_role:
    name: upstep.openstack.nova_host

- name: Note how each host stands before the run
  ansible.builtin.set_fact:
    __nova_preflight_host: "{{ nova_host_facts | combine({'interrupted': nova_preflight_interrupted | bool}) }}"

- name: Collect what the hosts have # noqa: run-once[task]
  ansible.builtin.set_fact:
    __nova_preflight_any: "{{ __nova_preflight_hosts | selectattr('kinds') | list | length > 0 }}"
    __nova_preflight_maybe_down: "{{ __nova_preflight_hosts | upstep.openstack.nova_control_interrupted }}"
  run_once: true

- name: Check nova, if any host of the run has it
  when: __nova_preflight_any | bool
  block:
    - name: Read the service records
      ansible.builtin.import_role:
        name: upstep.openstack.nova_host
        tasks_from: records

    - name: Check the service records and the version gap # noqa: run-once[task]
      upstep.openstack.nova_check:
        check: fleet
        facts:
          fleet: "{{ nova_host_fleet }}"
          hosts: "{{ __nova_preflight_hosts }}"
          inventory: "{{ groups.all }}"
          target: "{{ nova_preflight_target_release | string }}"
          accept_down: "{{ nova_preflight_accept_down | upstep.openstack.listed }}"
          accept_gap: "{{ nova_preflight_accept_gap | bool }}"
      run_once: true

    - name: Check each host and its pin
      upstep.openstack.nova_check:
        check: host
        facts:
          host: "{{ __nova_preflight_host }}"
          fleet: "{{ nova_host_fleet }}"
          pins: "{{ ([nova_preflight_pins] | flatten | map('string')) | list }}"
          upgrading: "{{ nova_preflight_upgrading | bool }}"
          syncs: "{{ nova_preflight_db_sync | bool }}"
          target: "{{ nova_preflight_target_release | string }}"
          accept_empty_pin: "{{ nova_preflight_accept_empty_pin | bool }}"
      when: nova_host_facts.kinds | length > 0

    # A run that stopped half-way through the control plane has passed these, and may have left nova down.
    - name: Check the running cloud # noqa: run-once[task]
      run_once: true
      when: not __nova_preflight_maybe_down | bool
      block:
        - name: Run nova's own upgrade check
          ansible.builtin.import_tasks: status.yml
          vars:
            __nova_preflight_on: "{{ nova_host_fleet.control }}"
            __nova_preflight_nova: "{{ nova_host_fleet }}"

        - name: Check that the credentials reach nova's API
          upstep.openstack.nova_service_info:
            cloud: "{{ nova_preflight_cloud }}"
          delegate_to: localhost
          vars:
            ansible_connection: local
            ansible_become: false
            ansible_python_interpreter: "{{ ansible_playbook_python }}"
