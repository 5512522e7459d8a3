---
- name: Learn the host's names, and whom to ask
  upstep.openstack.cluster:
    driver: galera
    operation: identify
  register: __galera_driver

- name: Look for Galera
  upstep.openstack.cluster:
    driver: galera
    operation: find
    member: "{{ __galera_driver.asks[0] }}"
  delegate_to: "{{ __galera_driver.asks[0] }}"
