---
nova_health_binaries: [nova-compute]
nova_health_names: "{{ nova_host_facts.names | default([inventory_hostname]) }}"
nova_health_cloud: "{{ upstep_nova_cloud | default('', true) }}"
nova_health_timeout: "{{ upstep_nova_health_timeout | default(300, true) }}"
nova_health_interval: "{{ upstep_nova_poll_interval | default(2, true) }}"
