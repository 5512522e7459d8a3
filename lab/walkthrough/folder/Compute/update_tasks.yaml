---
- name: Stop nova-compute
  when: step | int == 2
  ansible.builtin.service:
    name: openstack-nova-compute
    state: stopped

- name: Update all packages
  when: step | int == 3
  ansible.builtin.dnf: # noqa: package-latest
    name: "*"
    state: latest
