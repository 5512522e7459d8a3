---
- name: Find the other cells
  upstep.openstack.nova:
    operation: list_cells
  register: __nova_database_listed

# This host's own cell goes first. That run also does the migrations of the API database.
- name: Migrate each cell, and cell0
  ansible.builtin.include_tasks: migrate_cell.yml
  loop: "{{ [{}] + __nova_database_listed.cells }}"
  loop_control:
    loop_var: __nova_database_cell
    label: "{{ __nova_database_cell.name | default('the cell of this host') }}"
