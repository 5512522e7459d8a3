---
variables:
  - upstep_galera_exec
guards: []
