---
journal_workflow: upgrade
journal_id: "{{ upstep_id | default('') }}"
