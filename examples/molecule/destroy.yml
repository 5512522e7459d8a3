---
- name: Remove the containers
  hosts: all
  gather_facts: false
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Remove the container
      ansible.builtin.command: podman rm --force --ignore --time=0 {{ inventory_hostname }}
      changed_when: true
