---
- name: Do nova's part
  ansible.builtin.include_role:
    name: upstep.openstack._nova
    tasks_from: "{{ __upstep_stage.split()[-1] }}"
