---
__upstep_become: "{{ upstep_become | default(true) | string | default('true', true) | bool }}"
