---
- name: Check that the whole fleet is upgraded
  # An undercloud runs a nova of its own.
  hosts: >-
    {{ upstep_hosts | default('') | upstep.openstack.listed
       or ['all'] + ['undercloud', 'Undercloud'] | select('in', groups) | map('regex_replace', '^', '!') | list }}
  strategy: linear
  gather_facts: false
  tasks:
    - name: Leave out the excluded hosts
      ansible.builtin.import_role:
        name: upstep.openstack._run
        tasks_from: leave_excluded

    - name: Check the fleet, and plan the restarts
      ansible.builtin.import_role:
        name: upstep.openstack.nova_finalize

# Removes the static pins; restarts conductors, schedulers, APIs and computes; runs the online data migrations.
- name: Roll
  ansible.builtin.import_playbook: _roll.yml
