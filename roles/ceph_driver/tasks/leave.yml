---
- name: Find the host's OSDs that lack noout
  upstep.openstack.cluster:
    driver: ceph
    operation: intend
    member: "{{ __ceph_driver.asks[0] }}"
  delegate_to: "{{ __ceph_driver.asks[0] }}"
  register: __ceph_driver_intended

- name: Write that in the journal first
  upstep.openstack.driver_change:
    driver: ceph
    changes: "{{ __ceph_driver_intended.changes }}"

- name: Set noout on them
  upstep.openstack.cluster:
    driver: ceph
    operation: change
    member: "{{ __ceph_driver.asks[0] }}"
  delegate_to: "{{ __ceph_driver.asks[0] }}"
