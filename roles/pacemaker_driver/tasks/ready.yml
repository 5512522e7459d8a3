---
- name: Wait until Pacemaker can spare the host
  upstep.openstack.cluster:
    driver: pacemaker
    operation: ready
