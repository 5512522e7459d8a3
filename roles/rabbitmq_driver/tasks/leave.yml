---
- name: See whether the node can be drained
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: intend

- name: Write that in the journal first
  upstep.openstack.host_journal:
    operation: save

- name: Drain it
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: change
