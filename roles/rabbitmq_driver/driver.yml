---
variables:
  - upstep_rabbitmq_exec
guards: []
