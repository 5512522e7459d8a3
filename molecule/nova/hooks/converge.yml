---
- name: Run the example's converge, which on the hosts in lab_forgetful ignores the pin in Puppet's data
  environment: "{{ {'FACTER_forget_pin': 'yes'} if inventory_hostname in lab_forgetful | default('') else {} }}"
  block:
    - name: Run the example's converge
      ansible.builtin.include_tasks: example/converge.yml
