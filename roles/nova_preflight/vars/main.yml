---
__nova_preflight_hosts: >-
  {{ ansible_play_hosts | map('extract', hostvars) | selectattr('__nova_preflight_host', 'defined')
     | map(attribute='__nova_preflight_host') | list }}
