---
argument_specs:
  main:
    short_description: Take a compute out of scheduling, or put it back
    description: Take a compute out of scheduling, or put it back. See the role's README.
    options:
      nova_drain_state:
        description: Whether to drain the host or to restore it.
        type: str
        choices:
          - drained
          - restored
      nova_drain_names:
        description: The names that the host may have in nova.
        type: list
        elements: str
      nova_drain_reason:
        description: 'What follows upstep: in the service''s reason. The default is C(upstep_id).'
        type: str
      nova_drain_cloud:
        description: A cloud in clouds.yaml. Without one, the OS_* variables are read. The default is
          C(upstep_nova_cloud).
        type: str
      nova_drain_migrate:
        description: Whether to live-migrate the servers and wait. The default is C(upstep_nova_migrate).
        type: bool
      nova_drain_parallel:
        description: How many servers move at a time. The default is C(upstep_nova_migrate_parallel).
        type: int
      nova_drain_leave_stopped:
        description: Whether stopped and suspended servers may stay. The default is C(upstep_nova_leave_stopped).
        type: bool
      nova_drain_timeout:
        description: Seconds allowed for emptying the host. The default is C(upstep_nova_drain_timeout).
        type: float
      nova_drain_interval:
        description: Seconds between two questions to nova. The default is C(upstep_nova_poll_interval).
        type: float
