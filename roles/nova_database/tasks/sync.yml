---
- name: Bring the API database's schema up to date
  ansible.builtin.command:
    argv: "{{ __nova_database_manage + ['api_db', 'sync'] }}"
  changed_when: true

- name: Bring the schemas of cell0 and this host's cell up to date
  ansible.builtin.command:
    argv: "{{ __nova_database_manage + ['db', 'sync'] }}"
  register: __nova_database_synced
  changed_when: true
  # nova-manage reports a failure in cell0 and goes on to exit with 0.
  failed_when: __nova_database_synced.rc != 0 or 'Could not access cell0' in __nova_database_synced.stdout

- name: Find the other cells
  ansible.builtin.import_tasks: cells.yml

- name: Bring the other cells' schemas up to date
  ansible.builtin.command:
    argv: "{{ __nova_database_manage_cell + ['db', 'sync', '--local_cell'] }}"
    stdin: "{{ __nova_database_helper }}"
    chdir: /
    expand_argument_vars: false
  loop: "{{ __nova_database_cells | rejectattr('is_cell0') | list }}"
  loop_control:
    loop_var: __nova_database_cell
    label: "{{ __nova_database_cell.name }}"
  changed_when: true
