---
nova_host_exec: "{{ upstep_nova_exec | default('', true) }}"
nova_host_manage: "{{ upstep_nova_manage | default('nova-manage', true) }}"
nova_host_python: "{{ upstep_nova_python | default('', true) }}"
nova_host_name: "{{ upstep_nova_host | default('', true) }}"
nova_host_api_unit: "{{ upstep_nova_api_unit | default('', true) }}"
nova_host_control: "{{ upstep_nova_control_host | default('', true) }}"
nova_host_control_groups: [nova_conductor, Controller]
nova_host_services: "{{ upstep_role_services | default([]) }}"
nova_host_probe: true
