---
services: [swift_storage]
order: 45
variables:
  - upstep_swift_exec
guards: [swift_storage]
