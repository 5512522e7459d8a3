---
- name: Start the databases, messaging, keystone, placement and HAProxy
  hosts: haproxy
  gather_facts: false
  tasks:
    - name: Start the infrastructure
      ansible.builtin.command: /opt/lab/node infra
      changed_when: true

- name: Start nova 26
  hosts: Controller:CellController:Compute
  gather_facts: false
  tasks:
    - name: Start the control hosts
      ansible.builtin.command: /opt/lab/node control
      changed_when: true
      when: "'Controller' in group_names"

    - name: Start the second cell's conductor
      ansible.builtin.command: /opt/lab/node cell
      changed_when: true
      when: "'CellController' in group_names"

    - name: Start the computes
      ansible.builtin.command: /opt/lab/node compute {{ 'cell2' if 'cell2' in group_names else '' }}
      changed_when: true
      when: "'Compute' in group_names"

- name: Map the computes to their cells
  hosts: Controller[0]
  gather_facts: false
  tasks:
    - name: Discover hosts until all have registered
      ansible.builtin.shell: nova-manage cell_v2 discover_hosts && nova-manage cell_v2 list_hosts
      register: mapped
      until: groups.Compute | reject('in', mapped.stdout) | list == []
      retries: 30
      delay: 5
      changed_when: true

- name: Fill the cloud and put it under load
  hosts: haproxy
  gather_facts: false
  tasks:
    - name: Write the credentials for the controller
      ansible.builtin.copy:
        dest: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/clouds.yaml"
        content: "{{ {'clouds': {'lab': {'auth': auth}}} | to_nice_yaml }}"
        mode: "0600"
      delegate_to: localhost
      vars:
        auth:
          auth_url: http://{{ hostvars[inventory_hostname].ansible_host }}:5000/v3
          username: admin
          password: lab
          project_name: admin
          user_domain_id: default
          project_domain_id: default

    - name: Copy the client
      ansible.builtin.copy:
        src: client.py
        dest: /opt/lab/client.py
        mode: "0644"

    - name: Boot two servers on each compute, and disable the third as an operator would
      ansible.builtin.command: python3 /opt/lab/client.py fill nova-cmp4 nova-cmp1 nova-cmp2 nova-cmp3
      changed_when: true

    - name: Start the client that never retries
      ansible.builtin.command: systemd-run --unit lab-client python3 /opt/lab/client.py load
      changed_when: true
