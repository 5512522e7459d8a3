---
__nova_upgrade_levels_record: "{{ upstep_state_dir | default('/var/lib/upstep') }}/nova-pins.json"
# A survey gives a mapping as YAML or JSON text.
__nova_upgrade_levels_options: >-
  {{ nova_upgrade_levels_options | from_yaml if nova_upgrade_levels_options is string else nova_upgrade_levels_options }}
