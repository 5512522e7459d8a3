---
- name: Prepare for the start of the new nova
  when: upstep_run.workflow in ['upgrade', 'fast_forward'] and nova_host_facts.kinds | length > 0
  block:
    - name: Check what the steps have installed
      ansible.builtin.include_role:
        name: upstep.openstack.nova_preflight
        tasks_from: installed

    - name: Sync the databases, if no host has yet
      ansible.builtin.include_role:
        name: upstep.openstack.nova_database
      vars:
        nova_database_step: sync
        nova_database_id: "{{ upstep_run.id }}"
        nova_database_record_host: "{{ nova_host_fleet.control }}"
      # The conductor of a cell has no API database.
      when:
        - lookup('upstep.openstack.setting', 'upstep_nova_db_sync')
        - nova_host_facts.kinds != ['compute']
        - nova_host_facts.code.api_database | default(false)
