---
- name: Load global variables
  hosts: all
  gather_facts: false
  tasks:
    - name: Load global variables
      ansible.builtin.include_vars: global_vars.yaml

- name: Run update
  hosts: overcloud
  gather_facts: false
  serial: 1
  tasks:
    - name: Run the update steps
      ansible.builtin.include_tasks: update_steps_tasks.yaml
      with_sequence: start=0 end=5
      loop_control:
        loop_var: step

    - name: Run the deploy steps
      ansible.builtin.import_tasks: deploy_steps_tasks.yaml
