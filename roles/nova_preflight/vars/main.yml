---
__nova_preflight_hosts: "{{ ansible_play_hosts | map('extract', hostvars, '__nova_preflight_host') | list }}"
