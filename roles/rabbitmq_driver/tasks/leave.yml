---
- name: See whether the node can be drained
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: intend
  register: __rabbitmq_driver_intended

- name: Write that in the journal first
  upstep.openstack.driver_change:
    driver: rabbitmq
    changes: "{{ __rabbitmq_driver_intended.changes }}"

- name: Bring its mirrors into step, and drain it
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: change
