---
- name: Wait for the OSDs, and unset the noout that Upstep set
  upstep.openstack.cluster:
    driver: ceph
    operation: undo
    member: "{{ __ceph_driver.asks[0] }}"
  delegate_to: "{{ __ceph_driver.asks[0] }}"
  register: __ceph_driver_undone

- name: Take that out of the journal
  upstep.openstack.driver_change:
    driver: ceph
    changes: "{{ __ceph_driver_undone.changes }}"
    state: absent
