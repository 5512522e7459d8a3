---
- name: Look at a host that takes no turn
  ansible.builtin.import_tasks: facts.yml
  become: "{{ __upstep_become }}"
