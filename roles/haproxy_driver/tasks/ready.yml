---
- name: Wait until HAProxy can spare the host
  upstep.openstack.cluster:
    driver: haproxy
    operation: ready
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __haproxy_driver.asks }}"
