---
__nova_driver_upgrading: "{{ upstep_run.workflow != 'update' }}"
__nova_driver_syncs: "{{ __nova_driver_upgrading | bool and upstep_nova_db_sync | default(true) | string | default('true', true) | bool }}"
__nova_driver_is_control: "{{ nova_host_facts.kinds | difference(['compute']) | length > 0 }}"
__nova_driver_own_pin: "{{ upstep_nova_pin | default('auto', true) | string | trim }}"
# A template's pin wins. One that holds Jinja2 is known only once its step has run, and is checked then.
__nova_driver_pins: >-
  {{ (upstep_plan_pins | reject('search', '[{][{%]') | list or [__nova_driver_own_pin]) if __nova_driver_upgrading | bool else [] }}
