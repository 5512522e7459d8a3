---
nova_preflight_pins: [auto]
nova_preflight_upgrading: true
nova_preflight_interrupted: false
nova_preflight_cloud: "{{ lookup('upstep.openstack.setting', 'upstep_nova_cloud') }}"
nova_preflight_status: "{{ lookup('upstep.openstack.setting', 'upstep_nova_status') }}"
nova_preflight_db_sync: "{{ lookup('upstep.openstack.setting', 'upstep_nova_db_sync') }}"
nova_preflight_target_release: "{{ lookup('upstep.openstack.setting', 'upstep_nova_target_release') }}"
nova_preflight_accept_empty_pin: "{{ 'pin-empty' in lookup('upstep.openstack.setting', 'upstep_accept') }}"
nova_preflight_accept_gap: "{{ lookup('upstep.openstack.setting', 'upstep_nova_accept_gap') }}"
nova_preflight_accept_status: "{{ lookup('upstep.openstack.setting', 'upstep_nova_accept_status') }}"
nova_preflight_accept_down: "{{ lookup('upstep.openstack.setting', 'upstep_nova_accept_down') }}"
