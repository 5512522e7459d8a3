---
- name: See what must change before the node leaves
  upstep.openstack.cluster:
    driver: pacemaker
    operation: intend
    member: "{{ __pacemaker_driver.asks[0] }}"
  delegate_to: "{{ __pacemaker_driver.asks[0] }}"
  register: __pacemaker_driver_intended

- name: Write that in the journal first
  upstep.openstack.driver_change:
    driver: pacemaker
    changes: "{{ __pacemaker_driver_intended.changes }}"

- name: Make those changes
  upstep.openstack.cluster:
    driver: pacemaker
    operation: change
    member: "{{ __pacemaker_driver.asks[0] }}"
  delegate_to: "{{ __pacemaker_driver.asks[0] }}"
  register: __pacemaker_driver_changed

- name: Take the bans that moved its addresses out of the journal
  upstep.openstack.driver_change:
    driver: pacemaker
    changes: "{{ __pacemaker_driver_changed.changes }}"
    state: absent
