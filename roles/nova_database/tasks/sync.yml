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
