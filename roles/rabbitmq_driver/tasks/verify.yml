---
- name: Wait until the node runs, with no partition
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: whole
