---
# Ansible warns of a file with no task.
- name: Do nothing
  ansible.builtin.meta: noop
