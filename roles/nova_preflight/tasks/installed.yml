---
- name: Find the new nova
  ansible.builtin.import_role:
    name: upstep.openstack.nova_host

- name: Verify the pin that the running services have read
  ansible.builtin.include_tasks: pinned.yml
  when: __nova_preflight_started | default(false)

- name: Check the new nova, its pin and the version gap
  upstep.openstack.nova_check:
    check: installed
    facts:
      host: "{{ nova_host_facts }}"
      fleet: "{{ nova_host_fleet | default({}) }}"
      target: "{{ nova_preflight_target_release | string }}"
      syncs: "{{ nova_preflight_db_sync | bool }}"
      started: "{{ __nova_preflight_started | default(false) }}"
      accept_gap: "{{ nova_preflight_accept_gap | bool }}"
      accept_empty_pin: "{{ nova_preflight_accept_empty_pin | bool }}"
