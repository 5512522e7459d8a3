---
- name: Find the host's servers on every proxy
  upstep.openstack.cluster:
    driver: haproxy
    operation: intend
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __haproxy_driver.asks }}"

- name: Write that in the journal first
  upstep.openstack.host_journal:
    operation: save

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
