---
- name: Put back the servers that Upstep drained
  upstep.openstack.cluster:
    driver: haproxy
    operation: undo
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __haproxy_driver.asks }}"
