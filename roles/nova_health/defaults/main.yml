---
nova_health_binaries: [nova-compute]
nova_health_names: "{{ nova_host_facts.names | default([inventory_hostname]) }}"
nova_health_cloud: "{{ lookup('upstep.openstack.setting', 'upstep_nova_cloud') }}"
nova_health_timeout: "{{ lookup('upstep.openstack.setting', 'upstep_nova_health_timeout') }}"
nova_health_interval: "{{ lookup('upstep.openstack.setting', 'upstep_nova_poll_interval') }}"
