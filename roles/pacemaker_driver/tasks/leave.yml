---
- name: See whether the node needs standby
  upstep.openstack.cluster:
    driver: pacemaker
    operation: intend
  register: __pacemaker_driver_intended

- name: Write that in the journal first
  upstep.openstack.driver_change:
    driver: pacemaker
    changes: "{{ __pacemaker_driver_intended.changes }}"

- name: Put it in standby
  upstep.openstack.cluster:
    driver: pacemaker
    operation: change
