---
- name: Learn the host's names, and whom to ask
  upstep.openstack.cluster:
    driver: pacemaker
    operation: identify
  register: __pacemaker_driver

- name: Look for Pacemaker
  upstep.openstack.cluster:
    driver: pacemaker
    operation: find
    member: "{{ __pacemaker_driver.asks[0] }}"
  delegate_to: "{{ __pacemaker_driver.asks[0] }}"
