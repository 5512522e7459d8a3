---
- name: Reboot
  ansible.builtin.reboot:
    reboot_timeout: "{{ upstep_reboot_timeout | default(1800, true) | int }}"
  # A cluster's hosts arrive here together.
  throttle: "{{ 1 if __upstep_wave == 'lockstep' else 0 }}"
