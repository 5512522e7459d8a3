---
- name: Learn the host's names, and whom to ask
  upstep.openstack.cluster:
    driver: swift
    operation: identify
  register: __swift_driver

- name: Look for Swift
  upstep.openstack.cluster:
    driver: swift
    operation: find
    member: "{{ __swift_driver.asks[0] }}"
  delegate_to: "{{ __swift_driver.asks[0] }}"
