---
variables:
  - upstep_pacemaker_exec
guards: []
