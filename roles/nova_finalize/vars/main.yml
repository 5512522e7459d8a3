---
__nova_finalize_become: "{{ upstep_become | default(true) | string | default('true', true) | bool }}"
__nova_finalize_record: "{{ upstep_state_dir | default('/var/lib/upstep', true) }}/nova-finalize.json"
# A fact on localhost, since a play's hosts and serial can be read from nowhere else.
__nova_finalize_plan: "{{ hostvars.localhost.__upstep_finalize }}"
