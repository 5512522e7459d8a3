---
nova_database_step: sync
nova_database_id: "{{ upstep_id | default('upgrade', true) }}"
nova_database_manage: "{{ upstep_nova_manage | default('nova-manage', true) }}"
nova_database_migration_rows: "{{ upstep_nova_migration_rows | default(1000, true) }}"
nova_database_migration_runs: "{{ upstep_nova_migration_runs | default(1000, true) }}"
