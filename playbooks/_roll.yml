---
# The last plays of every workflow.
- name: Lockstep roles
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'lockstep') }}"
  serial: "{{ lookup('upstep.openstack.schedule', 'serial', 'lockstep') }}"
  strategy: linear
  gather_facts: false
  vars:
    __upstep_wave: lockstep
  tasks:
    - name: Lockstep roles
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: batch

- name: Rolling roles
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'rolling') }}"
  serial: "{{ lookup('upstep.openstack.schedule', 'serial', 'rolling') }}"
  strategy: linear
  gather_facts: false
  vars:
    __upstep_wave: rolling
  tasks:
    - name: Rolling roles
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: batch

- name: Release the locks
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'release') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Release the locks
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: release

- name: Summary
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'summary') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Summary
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: summary
