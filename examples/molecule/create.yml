---
- name: Start a container for each host
  hosts: all
  gather_facts: false
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    # With no network, a task of the template can reach nothing real.
    - name: Start the container afresh
      ansible.builtin.command: >-
        podman run --detach --replace --stop-timeout=0 --systemd=always --network=none
        --name {{ inventory_hostname }} --hostname {{ inventory_hostname }} {{ container_image }}
      changed_when: true

    - name: Wait for systemd
      ansible.builtin.command: podman exec {{ inventory_hostname }} systemctl is-system-running --wait
      register: boot
      until: boot.stdout in ['running', 'degraded']
      retries: 30
      delay: 1
      changed_when: false
      failed_when: boot.stdout not in ['running', 'degraded']
