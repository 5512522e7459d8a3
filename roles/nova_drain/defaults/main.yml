---
nova_drain_state: drained
nova_drain_names: "{{ nova_host_facts.names | default([inventory_hostname]) }}"
nova_drain_reason: "{{ lookup('upstep.openstack.setting', 'upstep_id') or 'upgrade' }}"
nova_drain_cloud: "{{ lookup('upstep.openstack.setting', 'upstep_nova_cloud') }}"
nova_drain_migrate: >-
  {{ lookup('upstep.openstack.setting', 'upstep_nova_migrate') or upstep_run.workflow | default('') == 'reboot' }}
nova_drain_parallel: "{{ lookup('upstep.openstack.setting', 'upstep_nova_migrate_parallel') }}"
nova_drain_leave_stopped: "{{ lookup('upstep.openstack.setting', 'upstep_nova_leave_stopped') }}"
nova_drain_timeout: "{{ lookup('upstep.openstack.setting', 'upstep_nova_drain_timeout') }}"
nova_drain_interval: "{{ lookup('upstep.openstack.setting', 'upstep_nova_poll_interval') }}"
