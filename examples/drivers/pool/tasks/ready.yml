---
- name: Wait until another host is in the pool
  ansible.builtin.find:
    paths: "{{ pool_folder }}"
    excludes: "{{ inventory_hostname }}"
  register: pool_others
  until: pool_others.matched > 0
  failed_when: pool_others.matched == 0
  retries: "{{ pool_retries | default(60) }}"
  delay: 1
