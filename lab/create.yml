---
- name: Start a container with systemd for each host of the inventory
  hosts: all
  gather_facts: false
  become: false
  vars_files: [vars/main.yml]
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Create what the hosts share # noqa: run-once[task]
      run_once: true
      block:
        - name: Create the folder for the inventory
          ansible.builtin.file:
            path: "{{ __lab_dir }}/inventory"
            state: directory
            mode: "0700"

        - name: Create a network with no way out
          containers.podman.podman_network:
            name: "{{ __lab_network }}"
            internal: true
          when: __lab_network != 'none'

        - name: Make a throw-away SSH key
          ansible.builtin.command:
            argv: [ssh-keygen, -q, -t, ed25519, -N, "", -f, "{{ __lab_dir }}/id_ed25519"]
            creates: "{{ __lab_dir }}/id_ed25519"
          when: __lab_ssh

    # podman_container would keep a container left by a killed run, or wait for it to shut down.
    - name: Start the container afresh
      ansible.builtin.command:
        argv: >-
          {{ ['podman', 'run', '--detach', '--replace', '--stop-timeout=0', '--pull=never', '--systemd=always',
              '--name', inventory_hostname, '--hostname', inventory_hostname, '--network', __lab_network]
             + (['--volume', __lab_python27_volume] if __lab_python27 else [])
             + lab_podman_args | default([]) + [__lab_image] }}
      changed_when: true

    - name: Wait for boot, then add files, units and packages
      ansible.builtin.command:
        argv: [podman, exec, --interactive, "{{ inventory_hostname }}", sh, -eu]
        stdin: "{{ lookup('ansible.builtin.template', 'prepare.sh.j2') }}"
      changed_when: true

    - name: Find the container's address
      containers.podman.podman_container_info:
        name: "{{ inventory_hostname }}"
      register: __lab_info
      when: __lab_ssh

    - name: Write down how to reach the host
      ansible.builtin.template:
        src: inventory.yml.j2
        dest: "{{ __lab_dir }}/inventory/lab-{{ inventory_hostname }}.yml"
        mode: "0600"
