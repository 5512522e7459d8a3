---
# A host's turn in finalize. Every host is through an entry before any begins the next, and takes only those that it needs.
- name: Remove the static pin
  ansible.builtin.include_role:
    name: upstep.openstack.nova_finalize
    tasks_from: unpin
  vars:
    __upstep_stage: finalize unpin

- name: Restart nova-conductor
  ansible.builtin.include_role:
    name: upstep.openstack.nova_finalize
    tasks_from: restart
  vars:
    __upstep_stage: finalize conductor

- name: Restart nova-scheduler
  ansible.builtin.include_role:
    name: upstep.openstack.nova_finalize
    tasks_from: restart
  vars:
    __upstep_stage: finalize scheduler

- name: Restart nova-api
  ansible.builtin.include_role:
    name: upstep.openstack.nova_finalize
    tasks_from: restart
  vars:
    __upstep_stage: finalize api

- name: Restart nova-compute
  ansible.builtin.include_role:
    name: upstep.openstack.nova_finalize
    tasks_from: restart
  vars:
    __upstep_stage: finalize compute

- name: Run the online data migrations
  ansible.builtin.include_role:
    name: upstep.openstack.nova_finalize
    tasks_from: migrate
  vars:
    __upstep_stage: finalize migrate
