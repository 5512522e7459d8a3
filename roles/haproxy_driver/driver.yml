---
services: [haproxy]
# Traffic leaves first.
order: 10
variables:
  - upstep_haproxy_exec
  - upstep_haproxy_drain_timeout
  - upstep_haproxy_single_backends
guards: []
