---
- name: Run the online data migrations while they make progress
  ansible.builtin.command:
    argv: >-
      {{ __nova_database_manage_cell
         + ['db', 'online_data_migrations', '--max-count', nova_database_migration_rows | int | string] }}
    stdin: "{{ __nova_database_helper if __nova_database_cell else omit }}"
    chdir: "{{ '/' if __nova_database_cell else omit }}"
    expand_argument_vars: false
  register: __nova_database_migrated
  until: >-
    not __nova_database_migrated | upstep.openstack.nova_migrations_continue
    or __nova_database_migrated.attempts | default(1) >= nova_database_migration_runs | int
  retries: "{{ nova_database_migration_runs | int }}"
  delay: 0
  changed_when: true
  failed_when: false

- name: Judge the last run of the migrations
  upstep.openstack.nova_check:
    check: online_migrations
    facts:
      result: "{{ __nova_database_migrated }}"
      cell: "{{ __nova_database_cell.name | default('') }}"
