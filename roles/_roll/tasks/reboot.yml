---
- name: Reboot # noqa: jinja[invalid] (the lookup answers only in a run)
  ansible.builtin.reboot:
    reboot_timeout: "{{ upstep_reboot_timeout | default(1800, true) | int }}"
  # A cluster's hosts arrive here together.
  throttle: "{{ 1 if lookup('upstep.openstack.schedule', 'checks').lockstep else 0 }}"
