---
# It needs credentials for nova's API, so no service calls for it by default.
switch: upstep_nova
order: 60
# The pin is needed however the hosts go.
lockstep: true
guards: []
variables:
  - upstep_nova_accept_down
  - upstep_nova_accept_gap
  - upstep_nova_accept_status
  - upstep_nova_accept_untouched
  - upstep_nova_api_unit
  - upstep_nova_cloud
  - upstep_nova_control_host
  - upstep_nova_db_sync
  - upstep_nova_drain_timeout
  - upstep_nova_exec
  - upstep_nova_health_timeout
  - upstep_nova_host
  - upstep_nova_leave_stopped
  - upstep_nova_manage
  - upstep_nova_migrate
  - upstep_nova_migrate_parallel
  - upstep_nova_migration_rows
  - upstep_nova_migration_runs
  - upstep_nova_pin
  - upstep_nova_poll_interval
  - upstep_nova_python
  - upstep_nova_status
  - upstep_nova_target_release
