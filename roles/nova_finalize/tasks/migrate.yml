---
- name: Run the online data migrations, unless an earlier finalize has
  ansible.builtin.import_role:
    name: upstep.openstack.nova_database
  vars:
    nova_database_step: online_migrations
    nova_database_id: "{{ __nova_finalize_decided.id }}"
    nova_database_record_host: "{{ inventory_hostname }}"
