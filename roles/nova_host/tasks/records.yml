---
- name: Read nova's service records on a control host # noqa: run-once[task]
  run_once: true
  block:
    - name: Choose the control host
      upstep.openstack.nova:
        operation: choose_control
      register: __nova_host_chosen

    - name: Read the service records of every cell
      upstep.openstack.nova:
        operation: read_records
        control: "{{ __nova_host_chosen.control }}"
      delegate_to: "{{ __nova_host_chosen.control | default(inventory_hostname) }}"
      register: __nova_host_records
      check_mode: false

    - name: Keep the records
      ansible.builtin.set_fact:
        nova_host_fleet: "{{ __nova_host_records.fleet }}"
