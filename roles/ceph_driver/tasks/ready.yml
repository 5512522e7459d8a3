---
- name: Wait until Ceph can spare the host
  upstep.openstack.cluster:
    driver: ceph
    operation: ready
    member: "{{ __ceph_driver.asks[0] }}"
  delegate_to: "{{ __ceph_driver.asks[0] }}"
