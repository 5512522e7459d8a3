---
- name: Turn fencing on again, if Upstep turned it off and no other host needs that
  upstep.openstack.cluster:
    driver: pacemaker
    operation: undo_shared
    member: "{{ __pacemaker_driver.asks[0] }}"
  delegate_to: "{{ __pacemaker_driver.asks[0] }}"
  register: __pacemaker_driver_undone

- name: Take that out of the journal
  upstep.openstack.driver_change:
    driver: pacemaker
    changes: "{{ __pacemaker_driver_undone.changes }}"
    state: absent
