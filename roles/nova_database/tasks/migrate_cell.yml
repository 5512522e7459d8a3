---
- name: Run the online data migrations while they make progress
  upstep.openstack.nova:
    operation: migrate_cell
    cell: "{{ __nova_database_cell }}"
  register: __nova_database_migrated
  until: >-
    not __nova_database_migrated.again | default(false)
    or __nova_database_migrated.attempts | default(1) >= nova_database_migration_runs | int
  retries: "{{ nova_database_migration_runs | int }}"
  delay: 0
