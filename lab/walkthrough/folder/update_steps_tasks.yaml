---
- name: Update Controller
  ansible.builtin.include_tasks: Controller/update_tasks.yaml
  when: tripleo_role_name == 'Controller'

- name: Update Compute
  ansible.builtin.include_tasks: Compute/update_tasks.yaml
  when: tripleo_role_name == 'Compute'
