---
- name: Have the units {{ services_state }}
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    state: "{{ services_state }}"
  loop: "{{ services_names | upstep.openstack.listed }}"
