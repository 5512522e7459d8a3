---
- name: Run the validations
  ansible.builtin.import_playbook: upstep.openstack.validate
