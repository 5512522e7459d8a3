---
- name: Wait for the monitor and the placement groups
  upstep.openstack.cluster:
    driver: ceph
    operation: whole
    member: "{{ __ceph_driver.asks[0] }}"
  delegate_to: "{{ __ceph_driver.asks[0] }}"
