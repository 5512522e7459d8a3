---
- name: Put this API back into HAProxy
  community.general.haproxy:
    socket: /run/haproxy/admin.sock
    backend: nova_api
    host: "{{ inventory_hostname }}"
    state: enabled
    wait: true
    wait_interval: 1
    wait_retries: 120
    fail_on_not_found: true
  delegate_to: "{{ item }}"
  loop: "{{ groups.haproxy }}"
  when: "'Controller' in group_names"
