---
services: [mysql, mariadb, galera]
order: 30
variables:
  - upstep_galera_exec
guards: []
