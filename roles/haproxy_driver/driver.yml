---
variables:
  - upstep_haproxy_exec
  - upstep_haproxy_drain_timeout
  - upstep_haproxy_single_backends
guards: []
