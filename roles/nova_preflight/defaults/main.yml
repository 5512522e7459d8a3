---
nova_preflight_pins: [auto]
nova_preflight_upgrading: true
nova_preflight_interrupted: false
nova_preflight_cloud: "{{ upstep_nova_cloud | default('', true) }}"
nova_preflight_status: "{{ upstep_nova_status | default('nova-status', true) }}"
nova_preflight_db_sync: "{{ upstep_nova_db_sync | default(true) | string | default('true', true) }}"
nova_preflight_target_release: "{{ upstep_nova_target_release | default('', true) | string }}"
nova_preflight_accept_empty_pin: "{{ 'pin-empty' in upstep_accept | default('') | upstep.openstack.listed }}"
nova_preflight_accept_gap: "{{ upstep_nova_accept_gap | default(false, true) }}"
nova_preflight_accept_status: "{{ upstep_nova_accept_status | default(false, true) }}"
nova_preflight_accept_down: "{{ upstep_nova_accept_down | default([], true) }}"
