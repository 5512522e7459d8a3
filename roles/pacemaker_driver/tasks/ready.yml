---
- name: Wait until Pacemaker can spare the host
  upstep.openstack.cluster:
    driver: pacemaker
    operation: ready
    member: "{{ __pacemaker_driver.asks[0] }}"
  delegate_to: "{{ __pacemaker_driver.asks[0] }}"
