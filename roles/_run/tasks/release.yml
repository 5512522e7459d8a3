---
# The summary is still to come, and it says which locks are left.
- name: Release the lock
  upstep.openstack.host_journal:
    operation: release
  become: "{{ __upstep_become }}"
  ignore_unreachable: true
  failed_when: false
  tags: [always]
