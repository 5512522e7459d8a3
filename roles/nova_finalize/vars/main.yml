---
__nova_finalize_become: "{{ lookup('upstep.openstack.setting', 'upstep_become') }}"
__nova_finalize_record: "{{ lookup('upstep.openstack.setting', 'upstep_state_dir') }}/nova-finalize.json"
__nova_finalize_kind: "{{ __upstep_stage.split() | last }}"
