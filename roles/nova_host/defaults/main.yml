---
nova_host_exec: "{{ lookup('upstep.openstack.setting', 'upstep_nova_exec') }}"
nova_host_manage: "{{ lookup('upstep.openstack.setting', 'upstep_nova_manage') }}"
nova_host_python: "{{ lookup('upstep.openstack.setting', 'upstep_nova_python') }}"
nova_host_name: "{{ lookup('upstep.openstack.setting', 'upstep_nova_host') }}"
nova_host_api_unit: "{{ lookup('upstep.openstack.setting', 'upstep_nova_api_unit') }}"
nova_host_control: "{{ lookup('upstep.openstack.setting', 'upstep_nova_control_host') }}"
nova_host_control_groups: [nova_conductor, Controller]
nova_host_services: "{{ upstep_role_services | default([]) }}"
nova_host_probe: true
