---
- name: Look at the overcloud
  ansible.builtin.import_tasks: facts.yml
  become: "{{ __upstep_become }}"
  ignore_unreachable: true
