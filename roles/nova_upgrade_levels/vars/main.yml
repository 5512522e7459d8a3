---
__nova_upgrade_levels_record: "{{ lookup('upstep.openstack.setting', 'upstep_state_dir') }}/nova-pins.json"
# A survey gives a mapping as YAML or JSON text.
__nova_upgrade_levels_options: >-
  {{ nova_upgrade_levels_options | from_yaml if nova_upgrade_levels_options is string else nova_upgrade_levels_options }}
