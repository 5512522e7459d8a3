---
- name: See whether the proxies still send it clients
  upstep.openstack.cluster:
    driver: galera
    operation: intend
  register: __galera_driver_intended

- name: Write that in the journal first
  upstep.openstack.driver_change:
    driver: galera
    changes: "{{ __galera_driver_intended.changes }}"

- name: Stop answering their checks
  upstep.openstack.cluster:
    driver: galera
    operation: change
