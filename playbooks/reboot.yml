---
- name: Reboot the hosts that need it
  ansible.builtin.import_playbook: _run.yml
  vars:
    __upstep_workflow: reboot
