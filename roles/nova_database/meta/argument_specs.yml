---
argument_specs:
  main:
    short_description: Run one of nova's database steps once, on one host
    description: Run one of nova's database steps once, on one host. See the role's README.
    options:
      nova_database_record_host:
        description: The host whose state folder keeps the record. The same for every run.
        type: str
        required: true
      nova_database_step:
        description: The step to run.
        type: str
        choices:
          - sync
          - online_migrations
      nova_database_id:
        description: Names the upgrade. A new one runs the step again. The default is C(upstep_id).
        type: str
      nova_database_manage:
        description: The nova-manage command. The default is C(upstep_nova_manage).
        type: str
      nova_database_migration_rows:
        description: Rows for each run of the online migrations. The default is C(upstep_nova_migration_rows).
        type: int
      nova_database_migration_runs:
        description: The most runs of the online migrations. The default is C(upstep_nova_migration_runs).
        type: int
