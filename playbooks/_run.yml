---
# Written by `make plays`, from plugins/module_utils/_emit/plays.py.

# Compile or open the plan, and match its roles with the inventory.
- name: Read the plan
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'start') }}"
  strategy: linear
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Read the plan
      ansible.builtin.import_role:
        name: upstep.openstack._run
        tasks_from: start

- name: Roll
  ansible.builtin.import_playbook: _roll.yml
