---
- name: Reboot the hosts that need it
  ansible.builtin.import_playbook: upstep.openstack.reboot
