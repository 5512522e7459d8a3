---
__nova_database_manage: "{{ nova_host_facts.prefix + [nova_database_manage] }}"
__nova_database_claim:
  version: 1
  id: "{{ nova_database_id | string }}"
  step: "{{ nova_database_step }}"
  host: "{{ inventory_hostname }}"
  done: false
# Every host must arrive at the same path, so the state folder is the record host's own.
__nova_database_path: >-
  {{ hostvars[nova_database_record_host].upstep_state_dir | default(upstep_state_dir) | default('/var/lib/upstep')
  }}/nova-{{ nova_database_step }}-{{ (nova_database_id | string | hash('sha256'))[:12] }}.json
__nova_database_helper: "{{ lookup('ansible.builtin.file', role_path ~ '/files/cells.py') }}"
__nova_database_cells: "{{ (__nova_database_listed | upstep.openstack.nova_read_probe).cells | default([]) }}"
__nova_database_manage_cell: >-
  {{ nova_host_facts.python + [__nova_database_cell.uuid, nova_database_manage] if __nova_database_cell else __nova_database_manage }}
