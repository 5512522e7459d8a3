---
- name: Revive the node, if Upstep drained it
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: undo
