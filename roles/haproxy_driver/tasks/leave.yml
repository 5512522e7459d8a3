---
- name: Find the host's servers on every proxy
  upstep.openstack.cluster:
    driver: haproxy
    operation: intend
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __haproxy_driver.asks }}"
  register: __haproxy_driver_intended

- name: Write that in the journal first
  upstep.openstack.driver_change:
    driver: haproxy
    changes: "{{ __haproxy_driver_intended.results | map(attribute='changes') | combine }}"

- name: Drain them
  upstep.openstack.cluster:
    driver: haproxy
    operation: change
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __haproxy_driver.asks }}"

- name: Wait for their sessions to end
  upstep.openstack.cluster:
    driver: haproxy
    operation: quiet
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __haproxy_driver.asks }}"
