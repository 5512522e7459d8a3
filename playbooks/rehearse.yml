---
# For the molecule scenarios that `upstep rehearse` writes.
- name: Rehearse the tasks in new containers
  hosts: localhost
  connection: local
  gather_facts: false
  tasks:
    - name: Rehearse the tasks in new containers
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - -m
          - ansible_collections.upstep.openstack.plugins.plugin_utils._rehearsing
          - converge
          - "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY', default=undef()) }}"
          - "{{ rehearse_image }}"
        chdir: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY', default=undef()) }}"
      register: rehearse_result
      failed_when: false
      vars:
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
      changed_when: true

    - name: Show what it has found
      ansible.builtin.debug:
        msg: "{{ rehearse_result.stdout_lines + rehearse_result.stderr_lines }}"
      failed_when: rehearse_result.rc != 0
