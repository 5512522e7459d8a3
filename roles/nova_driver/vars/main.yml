---
__nova_driver_upgrading: "{{ upstep_run.workflow != 'update' }}"
__nova_driver_syncs: "{{ __nova_driver_upgrading | bool and upstep_nova_db_sync | default(true) | string | default('true', true) | bool }}"
__nova_driver_is_control: "{{ nova_host_facts.kinds | difference(['compute']) | length > 0 }}"
# A config-download folder has UpgradeLevelNovaCompute among each role's data for Puppet.
__nova_driver_sites_pins: "{{ [service_configs['nova::upgrade_level_compute'] | default('')] }}"
__nova_driver_own_pins: >-
  {{ ([upstep_nova_pin | default('', true)] + __nova_driver_sites_pins + ['auto']) | select | map('string') | map('trim') | list }}
__nova_driver_pin_is_known: "{{ upstep_plan_pins[-1:] | select('search', '[{][{%]') | list == [] }}"
# A template's pin wins. One that holds Jinja2 is known only once its step has run, and is checked then.
__nova_driver_pins: >-
  {{ (upstep_plan_pins | reject('search', '[{][{%]') | list or __nova_driver_own_pins[:1]) if __nova_driver_upgrading | bool else [] }}
