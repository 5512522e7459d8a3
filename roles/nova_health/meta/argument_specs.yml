---
argument_specs:
  main:
    short_description: Wait until nova reports a host's services up
    description: Wait until nova reports a host's services up. See the role's README.
    options:
      nova_health_binaries:
        description: The services to wait for.
        type: list
        elements: str
      nova_health_names:
        description: The names that the host may have in nova.
        type: list
        elements: str
      nova_health_cloud:
        description: A cloud in clouds.yaml. Without one, the OS_* variables are read. The default is
          C(upstep_nova_cloud).
        type: str
      nova_health_timeout:
        description: Seconds to wait. The default is C(upstep_nova_health_timeout).
        type: float
      nova_health_interval:
        description: Seconds between two questions to nova. The default is C(upstep_nova_poll_interval).
        type: float
