---
- name: Remove the containers of the inventory
  hosts: all
  gather_facts: false
  become: false
  vars_files: [vars/main.yml]
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Remove the container
      ansible.builtin.command:
        argv: [podman, rm, --force, --ignore, --volumes, --time=0, "{{ inventory_hostname }}"]
      changed_when: true

    - name: Remove the network # noqa: run-once[task]
      containers.podman.podman_network:
        name: "{{ __lab_network }}"
        state: absent
      run_once: true
      when: __lab_network != 'none'
