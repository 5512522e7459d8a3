---
- name: Answer the proxies' checks again, if Upstep stopped that
  upstep.openstack.cluster:
    driver: galera
    operation: undo
  register: __galera_driver_undone

- name: Take that out of the journal
  upstep.openstack.driver_change:
    driver: galera
    changes: "{{ __galera_driver_undone.changes }}"
    state: absent
