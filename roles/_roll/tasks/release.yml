---
# The summary is still to come, and it says which locks are left.
- name: Release the lock
  upstep.openstack.host_journal:
    operation: release
  become: "{{ __upstep_become }}"
  ignore_unreachable: true
  failed_when: false
  tags: [always]

- name: Release the locks of hosts that Ansible failed along with another
  upstep.openstack.host_journal:
    operation: release_unrescued
    host: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ lookup('upstep.openstack.schedule', 'unrescued').hosts }}"
  run_once: true
  become: "{{ __upstep_become }}"
  ignore_unreachable: true
  failed_when: false
  tags: [always]
