---
# For the molecule scenarios that `upstep rehearse` writes.
- name: Remove a rehearsal's containers
  hosts: localhost
  connection: local
  gather_facts: false
  tasks:
    - name: Remove a rehearsal's containers
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - -m
          - ansible_collections.upstep.openstack.plugins.plugin_utils._rehearsing
          - destroy
          - "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY', default=undef()) }}"
      vars:
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
      changed_when: true
