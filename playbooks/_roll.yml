---
# Written by `make plays`, from plugins/module_utils/_emit/plays.py.

# Runs for pre-flight, the locks, and each batch, window or lockstep step that the schedule admits.
- name: Roll
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'roll') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Roll
      ansible.builtin.import_role:
        name: upstep.openstack._run
        tasks_from: roll

# Hand the outcome on, and set the exit status.
- name: Summary
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'summary') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Summary
      ansible.builtin.import_role:
        name: upstep.openstack._run
        tasks_from: summary
