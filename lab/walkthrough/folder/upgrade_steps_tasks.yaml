---
- name: Upgrade Controller
  ansible.builtin.include_tasks: Controller/upgrade_tasks.yaml
  when: tripleo_role_name == 'Controller'

- name: Upgrade Compute
  ansible.builtin.include_tasks: Compute/upgrade_tasks.yaml
  when: tripleo_role_name == 'Compute'
