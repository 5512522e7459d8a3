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
        name: upstep.openstack._roll
        tasks_from: leave_excluded

    - name: Check the fleet and remove static pins
      ansible.builtin.import_role:
        name: upstep.openstack.nova_finalize

- name: Restart the conductors
  hosts: "{{ hostvars.localhost.__upstep_finalize.waves.conductor.hosts | default('!all') }}"
  serial: "{{ hostvars.localhost.__upstep_finalize.waves.conductor.serial | default(1) }}"
  strategy: linear
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Restart nova-conductor
      ansible.builtin.import_role:
        name: upstep.openstack.nova_finalize
        tasks_from: restart
      vars:
        nova_finalize_kind: conductor

- name: Restart the schedulers
  hosts: "{{ hostvars.localhost.__upstep_finalize.waves.scheduler.hosts | default('!all') }}"
  serial: "{{ hostvars.localhost.__upstep_finalize.waves.scheduler.serial | default(1) }}"
  strategy: linear
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Restart nova-scheduler
      ansible.builtin.import_role:
        name: upstep.openstack.nova_finalize
        tasks_from: restart
      vars:
        nova_finalize_kind: scheduler

- name: Restart the APIs
  hosts: "{{ hostvars.localhost.__upstep_finalize.waves.api.hosts | default('!all') }}"
  serial: "{{ hostvars.localhost.__upstep_finalize.waves.api.serial | default(1) }}"
  strategy: linear
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Restart nova-api
      ansible.builtin.import_role:
        name: upstep.openstack.nova_finalize
        tasks_from: restart
      vars:
        nova_finalize_kind: api

- name: Restart the computes
  hosts: "{{ hostvars.localhost.__upstep_finalize.waves.compute.hosts | default('!all') }}"
  serial: "{{ hostvars.localhost.__upstep_finalize.waves.compute.serial | default(1) }}"
  strategy: linear
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Restart nova-compute
      ansible.builtin.import_role:
        name: upstep.openstack.nova_finalize
        tasks_from: restart
      vars:
        nova_finalize_kind: compute

- name: Run the online data migrations
  hosts: "{{ hostvars.localhost.__upstep_finalize.control | default('!all', true) }}"
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Run the online data migrations
      ansible.builtin.import_role:
        name: upstep.openstack.nova_finalize
        tasks_from: migrate

- name: Summary
  hosts: localhost:all
  gather_facts: false
  run_once: true
  tasks:
    - name: Fail if the fleet was never checked
      ansible.builtin.assert:
        that: hostvars.localhost.__upstep_finalize is defined
        success_msg: "{{ hostvars.localhost.__upstep_finalize.summary | default('') }}"
        fail_msg: Nothing was finalized. Check the inventory, --limit and upstep_hosts, and give no --tags.
      tags: [always]
