---
nova_drain_state: drained
nova_drain_names: "{{ nova_host_facts.names | default([inventory_hostname]) }}"
nova_drain_reason: "{{ upstep_id | default('upgrade', true) }}"
nova_drain_cloud: "{{ upstep_nova_cloud | default('', true) }}"
nova_drain_migrate: "{{ upstep_nova_migrate | default(false, true) }}"
nova_drain_parallel: "{{ upstep_nova_migrate_parallel | default(1, true) }}"
nova_drain_leave_stopped: "{{ upstep_nova_leave_stopped | default(false, true) }}"
nova_drain_timeout: "{{ upstep_nova_drain_timeout | default(3600, true) }}"
nova_drain_interval: "{{ upstep_nova_poll_interval | default(2, true) }}"
