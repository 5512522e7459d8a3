---
# First, so that a run that dies after the edit still knows what to restart.
- name: Record the units to restart
  ansible.builtin.import_tasks: record.yml
  vars:
    __nova_finalize_pending: "{{ __nova_finalize_host.pending }}"

- name: Remove the static pin
  ansible.builtin.include_role:
    name: upstep.openstack.nova_upgrade_levels
  vars:
    nova_upgrade_levels_state: absent
    nova_upgrade_levels_options:
      compute:
    nova_upgrade_levels_paths: "{{ __nova_finalize_host.pins }}"
  when: __nova_finalize_host.pins | length > 0
