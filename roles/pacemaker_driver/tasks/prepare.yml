---
- name: Take the node out of standby, if Upstep put it there
  upstep.openstack.cluster:
    driver: pacemaker
    operation: undo
    member: "{{ __pacemaker_driver.asks[0] }}"
  delegate_to: "{{ __pacemaker_driver.asks[0] }}"
  register: __pacemaker_driver_undone

- name: Take that out of the journal
  upstep.openstack.driver_change:
    driver: pacemaker
    changes: "{{ __pacemaker_driver_undone.changes }}"
    state: absent
