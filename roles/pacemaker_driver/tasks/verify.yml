---
- name: Wait until the node is online, and the cluster has settled
  upstep.openstack.cluster:
    driver: pacemaker
    operation: whole
    member: "{{ __pacemaker_driver.asks[0] }}"
  delegate_to: "{{ __pacemaker_driver.asks[0] }}"
