---
- name: See whether the host is in the pool
  ansible.builtin.stat:
    path: "{{ pool_folder }}/{{ inventory_hostname }}"
  register: pool_entry

- name: Record the change before making it
  upstep.openstack.driver_change:
    driver: pool
    name: out of the pool
  when: pool_entry.stat.exists

- name: Take the host out
  ansible.builtin.file:
    path: "{{ pool_folder }}/{{ inventory_hostname }}"
    state: absent
