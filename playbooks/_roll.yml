---
# Written by `make plays`, from plugins/module_utils/_emit/plays.py.

# Runs once for each batch, window or lockstep step, with the hosts that the schedule admits.
- name: Roll
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'roll') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Roll
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: roll

# Of the hosts that did not finish, whatever has ended the run.
- name: Release the locks
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'release') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Release the locks
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: release

# Write the report, say what is left down and how to resume, and set the exit status.
- name: Summary
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'summary') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Summary
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: summary
