---
- name: Wait until the host's servers pass their checks
  upstep.openstack.cluster:
    driver: haproxy
    operation: whole
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __haproxy_driver.asks }}"
