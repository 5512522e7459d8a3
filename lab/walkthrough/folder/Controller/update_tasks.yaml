---
- name: Leave the cluster
  when: step | int == 1
  ansible.builtin.command: pcs cluster stop
  changed_when: true

- name: Update all packages
  when: step | int == 3
  ansible.builtin.dnf: # noqa: package-latest
    name: "*"
    state: latest

- name: Rejoin the cluster
  when: step | int == 4
  ansible.builtin.command: pcs cluster start
  changed_when: true
