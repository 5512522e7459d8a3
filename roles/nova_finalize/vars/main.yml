---
__nova_finalize_become: "{{ upstep_become | default(true) | string | default('true', true) | bool }}"
__nova_finalize_record: "{{ upstep_state_dir | default('/var/lib/upstep', true) }}/nova-finalize.json"
__nova_finalize_kind: "{{ __upstep_stage.split() | last }}"
