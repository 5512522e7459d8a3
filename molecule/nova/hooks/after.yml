---
- name: Run the example's hook
  ansible.builtin.include_tasks: example/join-haproxy.yml

- name: Let the client reboot this host's servers again
  ansible.builtin.file:
    path: /run/lab-draining/{{ inventory_hostname }}
    state: absent
  delegate_to: "{{ groups.haproxy[0] }}"
