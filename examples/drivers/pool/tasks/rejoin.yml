---
- name: Ask whether this driver took the host out
  upstep.openstack.driver_change:
    driver: pool
    name: out of the pool
    state: query
  register: pool_change

- name: Put the host back
  ansible.builtin.file:
    path: "{{ pool_folder }}/{{ inventory_hostname }}"
    state: touch
    mode: "0644"
  when: pool_change.recorded

- name: Forget the change
  upstep.openstack.driver_change:
    driver: pool
    name: out of the pool
    state: absent
