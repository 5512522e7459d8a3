---
nova_database_step: sync
nova_database_id: "{{ lookup('upstep.openstack.setting', 'upstep_id') or 'upgrade' }}"
nova_database_manage: "{{ lookup('upstep.openstack.setting', 'upstep_nova_manage') }}"
nova_database_migration_rows: "{{ lookup('upstep.openstack.setting', 'upstep_nova_migration_rows') }}"
nova_database_migration_runs: "{{ lookup('upstep.openstack.setting', 'upstep_nova_migration_runs') }}"
