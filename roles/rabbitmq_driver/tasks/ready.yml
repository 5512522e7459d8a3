---
- name: Wait until RabbitMQ can spare the host
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: ready
