---
- name: Wait until the node is online, and the cluster has settled
  upstep.openstack.cluster:
    driver: pacemaker
    operation: whole
