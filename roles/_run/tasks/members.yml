---
# A member that gives no answer counts as down.
- name: Read the journal of a cluster's member that takes no turn
  upstep.openstack.host_journal:
    operation: member
  become: "{{ __upstep_become }}"
  ignore_unreachable: true
  failed_when: false
  tags: [always]
