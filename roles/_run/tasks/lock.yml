---
- name: Take the lock
  upstep.openstack.host_journal:
    operation: lock
  become: "{{ __upstep_become }}"
  tags: [always]
