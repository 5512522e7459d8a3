---
journal_workflow: upgrade
journal_id: "{{ lookup('upstep.openstack.setting', 'upstep_id') }}"
