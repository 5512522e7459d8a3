---
# The first plays of every workflow.
- name: Read the plan
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'start') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Read the plan
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: start

- name: Look at the overcloud
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'overcloud') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Look at the overcloud
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: overcloud

- name: Pre-flight
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'preflight') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Pre-flight
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: preflight
