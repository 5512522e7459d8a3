---
- name: Check nova
  ansible.builtin.include_role:
    name: upstep.openstack.nova_preflight
  vars:
    nova_preflight_pins: "{{ [] if __upstep_survey.state == 'already-done' else __nova_pins }}"
    nova_preflight_upgrading: "{{ __nova_upgrading }}"
    nova_preflight_interrupted: "{{ __upstep_survey.state in ['interrupted', 'failed', 'paused'] }}"
