---
# The name under which the earliest rendered playbooks call it.
- name: Roll
  ansible.builtin.import_tasks: roll.yml
