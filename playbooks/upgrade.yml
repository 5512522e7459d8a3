---
- name: Major upgrade
  ansible.builtin.import_playbook: _begin.yml
  vars:
    __upstep_workflow: upgrade

- name: Pre-upgrade rolling tasks
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'pre_upgrade_rolling_tasks step 0') }}"
  serial: "{{ lookup('upstep.openstack.schedule', 'serial', 'pre_upgrade_rolling_tasks step 0') }}"
  strategy: linear
  gather_facts: false
  vars:
    __upstep_wave: pre_upgrade_rolling_tasks step 0
  tasks:
    - name: Pre-upgrade rolling tasks
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: batch

- name: Batch tasks, step 0
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'upgrade_batch_tasks step 0') }}"
  serial: "{{ lookup('upstep.openstack.schedule', 'serial', 'upgrade_batch_tasks step 0') }}"
  strategy: linear
  gather_facts: false
  vars:
    __upstep_wave: upgrade_batch_tasks step 0
  tasks:
    - name: Batch tasks, step 0
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: batch

- name: Batch tasks, step 1
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'upgrade_batch_tasks step 1') }}"
  serial: "{{ lookup('upstep.openstack.schedule', 'serial', 'upgrade_batch_tasks step 1') }}"
  strategy: linear
  gather_facts: false
  vars:
    __upstep_wave: upgrade_batch_tasks step 1
  tasks:
    - name: Batch tasks, step 1
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: batch

- name: Batch tasks, step 2
  hosts: "{{ lookup('upstep.openstack.schedule', 'hosts', 'upgrade_batch_tasks step 2') }}"
  serial: "{{ lookup('upstep.openstack.schedule', 'serial', 'upgrade_batch_tasks step 2') }}"
  strategy: linear
  gather_facts: false
  vars:
    __upstep_wave: upgrade_batch_tasks step 2
  tasks:
    - name: Batch tasks, step 2
      ansible.builtin.import_role:
        name: upstep.openstack._roll
        tasks_from: batch

- name: Roll
  ansible.builtin.import_playbook: _roll.yml
