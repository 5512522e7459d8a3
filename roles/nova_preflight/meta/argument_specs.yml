---
argument_specs:
  main:
    short_description: Refuse an upgrade that nova would not survive
    description: Refuse an upgrade that nova would not survive. See the role's README.
    options:
      nova_preflight_pins:
        description: The values that the run will give the compute pin.
        type: list
        elements: str
      nova_preflight_upgrading:
        description: Whether old and new releases will run together.
        type: bool
      nova_preflight_interrupted:
        description: Whether an earlier run left this host half-way.
        type: bool
      nova_preflight_cloud:
        description: A cloud in clouds.yaml. Without one, the OS_* variables are read. The default is
          C(upstep_nova_cloud).
        type: str
      nova_preflight_status:
        description: The nova-status command. The default is C(upstep_nova_status).
        type: str
      nova_preflight_db_sync:
        description: Whether Upstep will sync the databases. The default is C(upstep_nova_db_sync).
        type: bool
      nova_preflight_target_release:
        description: The release to upgrade to. The default is C(upstep_nova_target_release).
        type: str
      nova_preflight_accept_empty_pin:
        description: Let an empty pin pass.
        type: bool
      nova_preflight_accept_gap:
        description: Let too wide a version gap pass. The default is C(upstep_nova_accept_gap).
        type: bool
      nova_preflight_accept_status:
        description: Let a failure of nova-status pass. The default is C(upstep_nova_accept_status).
        type: bool
      nova_preflight_accept_down:
        description: Dead computes to let pass. The default is C(upstep_nova_accept_down).
        type: list
        elements: str
