---
- name: Put back the servers that Upstep drained
  upstep.openstack.cluster:
    driver: haproxy
    operation: undo
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __haproxy_driver.asks }}"
  register: __haproxy_driver_undone

- name: Take that out of the journal
  upstep.openstack.driver_change:
    driver: haproxy
    changes: "{{ __haproxy_driver_undone.results | map(attribute='changes') | combine }}"
    state: absent
