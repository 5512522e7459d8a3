---
- name: Gather facts
  ansible.builtin.setup:
    gather_subset: "{{ __upstep_facts }}"
  # The module would take longer to gather nothing than all the rest of pre-flight takes.
  when: __upstep_facts | sort != ['!all', '!min'] and lookup('upstep.openstack.schedule', 'setup').gathers
  tags: [always]

- name: Load the config-download folder's variables
  ansible.builtin.include_tasks: "{{ __upstep_file }}"
  loop: "{{ lookup('upstep.openstack.schedule', 'setup').files }}"
  loop_control:
    loop_var: __upstep_file
    label: variables
  tags: [always]
