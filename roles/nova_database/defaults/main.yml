---
nova_database_step: sync
nova_database_id: "{{ upstep_id | default('upgrade', true) }}"
nova_database_manage: "{{ lookup('upstep.openstack.setting', 'upstep_nova_manage') }}"
nova_database_migration_rows: "{{ lookup('upstep.openstack.setting', 'upstep_nova_migration_rows') }}"
nova_database_migration_runs: "{{ lookup('upstep.openstack.setting', 'upstep_nova_migration_runs') }}"
