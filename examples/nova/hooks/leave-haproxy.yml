---
- name: Take this API out of HAProxy, once its requests have ended
  community.general.haproxy:
    socket: /run/haproxy/admin.sock
    backend: nova_api
    host: "{{ inventory_hostname }}"
    state: disabled
    drain: true
    wait: true
    wait_interval: 1
    wait_retries: 300
    fail_on_not_found: true
  delegate_to: "{{ item }}"
  loop: "{{ groups.haproxy }}"
  when: "'Controller' in group_names"
