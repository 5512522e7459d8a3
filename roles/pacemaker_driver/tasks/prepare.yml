---
- name: Take the node out of standby, if Upstep put it there
  upstep.openstack.cluster:
    driver: pacemaker
    operation: undo
  register: __pacemaker_driver_undone

- name: Take that out of the journal
  upstep.openstack.driver_change:
    driver: pacemaker
    changes: "{{ __pacemaker_driver_undone.changes }}"
    state: absent
