---
__upstep_become: "{{ upstep_become | default(true) | string | default('true', true) | bool }}"
__upstep_facts: "{{ upstep_gather_subset | default('all', true) | upstep.openstack.listed }}"
