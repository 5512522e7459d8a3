---
__upstep_become: "{{ lookup('upstep.openstack.setting', 'upstep_become') }}"
__upstep_facts: "{{ lookup('upstep.openstack.setting', 'upstep_gather_subset', wantlist=true) | flatten }}"
__upstep_summary: "{{ lookup('upstep.openstack.schedule', 'summary') }}"
