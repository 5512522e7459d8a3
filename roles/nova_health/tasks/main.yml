---
- name: Wait until nova reports the services up, with new heartbeats
  upstep.openstack.nova_service_info:
    cloud: "{{ nova_health_cloud }}"
    names: "{{ nova_health_names | upstep.openstack.listed }}"
    binaries: "{{ nova_health_binaries | upstep.openstack.listed }}"
    timeout: "{{ nova_health_timeout }}"
    interval: "{{ nova_health_interval }}"
  delegate_to: localhost
  vars:
    ansible_connection: local
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  when: not ansible_check_mode and nova_health_binaries | upstep.openstack.listed | length > 0
