---
- name: Learn the host's names, and whom to ask
  upstep.openstack.cluster:
    driver: haproxy
    operation: identify
  register: __haproxy_driver

- name: Look for HAProxy
  upstep.openstack.cluster:
    driver: haproxy
    operation: find
    member: "{{ __haproxy_driver.asks[0] }}"
  delegate_to: "{{ __haproxy_driver.asks[0] }}"
