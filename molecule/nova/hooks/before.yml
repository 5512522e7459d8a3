---
- name: Run the example's hook
  ansible.builtin.include_tasks: example/leave-haproxy.yml

# nova refuses to reboot a server that is migrating, so the client must know which hosts are being drained.
- name: Tell the client to leave this host's servers alone
  ansible.builtin.command: flock /run/lab-draining touch /run/lab-draining/{{ inventory_hostname }}
  delegate_to: "{{ groups.haproxy[0] }}"
  changed_when: true
