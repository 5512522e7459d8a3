---
- name: Learn the host's names, and whom to ask
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: identify
  register: __rabbitmq_driver

- name: Look for RabbitMQ
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: find
    member: "{{ __rabbitmq_driver.asks[0] }}"
  delegate_to: "{{ __rabbitmq_driver.asks[0] }}"
