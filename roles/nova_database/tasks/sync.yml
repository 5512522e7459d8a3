---
- name: Bring the API database's schema up to date
  ansible.builtin.command:
    argv: "{{ nova_host_facts.prefix + [nova_database_manage, 'api_db', 'sync'] }}"
  changed_when: true

- name: Bring the schemas of cell0 and this host's cell up to date
  ansible.builtin.command:
    argv: "{{ nova_host_facts.prefix + [nova_database_manage, 'db', 'sync'] }}"
  register: __nova_database_synced
  changed_when: true
  # nova-manage reports a failure in cell0 and goes on to exit with 0.
  failed_when: __nova_database_synced.rc != 0 or 'Could not access cell0' in __nova_database_synced.stdout

- name: Find the other cells
  upstep.openstack.nova:
    operation: list_cells
  register: __nova_database_listed

- name: Bring the other cells' schemas up to date
  ansible.builtin.command:
    argv: "{{ nova_host_facts.python + [__nova_database_cell.uuid, nova_database_manage, 'db', 'sync', '--local_cell'] }}"
    stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/cells.py') }}"
    chdir: /
    expand_argument_vars: false
  loop: "{{ __nova_database_listed.cells | rejectattr('is_cell0') | list }}"
  loop_control:
    loop_var: __nova_database_cell
    label: "{{ __nova_database_cell.name }}"
  changed_when: true
