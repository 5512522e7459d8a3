---
- name: Run upgrade
  hosts: overcloud
  gather_facts: false
  tasks:
    - name: Run the upgrade steps
      ansible.builtin.include_tasks: upgrade_steps_tasks.yaml
      with_sequence: start=0 end=5
      loop_control:
        loop_var: step
