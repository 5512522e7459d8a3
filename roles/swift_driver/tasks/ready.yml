---
- name: Wait until Swift can spare the host
  upstep.openstack.cluster:
    driver: swift
    operation: ready
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __swift_driver.asks }}"
