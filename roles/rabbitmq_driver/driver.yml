---
services: [rabbitmq, oslo_messaging_rpc, oslo_messaging_notify]
order: 20
variables:
  - upstep_rabbitmq_exec
guards: []
