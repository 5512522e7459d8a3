---
# Written by `make plays`, from plugins/module_utils/_emit/plays.py.

# Compile or open the plan, and match its roles with the inventory.
- name: Read the plan
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'start') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Read the plan
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: start

# Only in an external workflow, whose tasks read these hosts' facts.
- name: Look at the overcloud
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'overcloud') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Look at the overcloud
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: overcloud

# Look at every host, and refuse with all problems at once. Then lock them all.
- name: Pre-flight
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'preflight') }}"
  strategy: linear
  gather_facts: false
  tasks:
    - name: Pre-flight
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: preflight

- name: Roll
  ansible.builtin.import_playbook: _roll.yml
