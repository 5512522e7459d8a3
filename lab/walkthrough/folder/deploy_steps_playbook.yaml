---
- name: Deploy
  hosts: overcloud
  gather_facts: false
  tasks:
    - name: Run the deploy steps
      ansible.builtin.import_tasks: deploy_steps_tasks.yaml
