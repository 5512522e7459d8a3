---
- name: Call nova's API from the controller
  delegate_to: localhost
  vars:
    ansible_connection: local
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  block:
    # A task of its own: the whole batch is disabled before any server moves, so none moves within the batch.
    - name: Have the compute service {{ 'disabled' if nova_drain_state == 'drained' else 'restored' }}
      upstep.openstack.nova_service:
        cloud: "{{ nova_drain_cloud }}"
        names: "{{ nova_drain_names | upstep.openstack.listed }}"
        state: "{{ 'disabled' if nova_drain_state == 'drained' else 'restored' }}"
        reason: "{{ nova_drain_reason | string }}"
      register: __nova_drain_service

    - name: Live-migrate the servers away
      upstep.openstack.nova_migrate_servers:
        cloud: "{{ nova_drain_cloud }}"
        host: "{{ __nova_drain_service.host }}"
        parallel: "{{ nova_drain_parallel }}"
        leave_stopped: "{{ nova_drain_leave_stopped }}"
        timeout: "{{ nova_drain_timeout }}"
        interval: "{{ nova_drain_interval }}"
      when: nova_drain_state == 'drained' and nova_drain_migrate | bool
