---
- name: See whether the node needs standby
  upstep.openstack.cluster:
    driver: pacemaker
    operation: intend

- name: Write that in the journal first
  upstep.openstack.host_journal:
    operation: save

- name: Put it in standby
  upstep.openstack.cluster:
    driver: pacemaker
    operation: change
