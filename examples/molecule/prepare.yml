---
- name: Make each host look like one before the upgrade
  hosts: all
  gather_facts: false
  tasks:
    - name: Create the files' folders
      ansible.builtin.file:
        path: "{{ item | dirname }}"
        state: directory
        mode: "0755"
      loop: "{{ stand_in_files | list }}"

    - name: Write the files
      ansible.builtin.copy:
        dest: "{{ item }}"
        content: "{{ stand_in_files[item] }}"
        mode: "0644"
      loop: "{{ stand_in_files | list }}"

    - name: Write the units
      ansible.builtin.copy:
        dest: /etc/systemd/system/{{ item }}.service
        content: |
          [Service]
          ExecStart=/bin/sleep infinity
          [Install]
          WantedBy=multi-user.target
        mode: "0644"
      loop: "{{ stand_in_units }}"

    - name: Start the units
      ansible.builtin.systemd_service:
        name: "{{ item }}"
        state: started
        enabled: true
      loop: "{{ stand_in_units }}"
