---
- name: Learn the host's names, and whom to ask
  upstep.openstack.cluster:
    driver: ceph
    operation: identify
  register: __ceph_driver

- name: Look for Ceph
  upstep.openstack.cluster:
    driver: ceph
    operation: find
    member: "{{ __ceph_driver.asks[0] }}"
  delegate_to: "{{ __ceph_driver.asks[0] }}"
