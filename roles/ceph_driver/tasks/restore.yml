---
- name: Wait for the OSDs, and unset the noout that Upstep set
  upstep.openstack.cluster:
    driver: ceph
    operation: undo
    member: "{{ __ceph_driver.asks[0] }}"
  delegate_to: "{{ __ceph_driver.asks[0] }}"
