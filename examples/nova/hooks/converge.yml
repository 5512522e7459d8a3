---
- name: Run Puppet, which writes nova.conf afresh, and replace nova's container if there is one
  ansible.builtin.command: /opt/lab/converge 27
  changed_when: true
