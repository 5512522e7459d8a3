---
- name: Begin the batch
  upstep.openstack.run_control:
    operation: begin_batch
    wave: "{{ __upstep_wave }}"
  run_once: true
  register: __upstep_batch
  tags: [always]

- name: Go through the stages
  ansible.builtin.include_tasks: stage.yml
  loop: "{{ __upstep_batch.stages }}"
  loop_control:
    loop_var: __upstep_stage
  tags: [always]

- name: End the batch
  upstep.openstack.run_control:
    operation: end_batch
    wave: "{{ __upstep_wave }}"
  run_once: true
  register: __upstep_batch
  tags: [always]

- name: Start no further batch
  ansible.builtin.meta: end_play
  when: __upstep_batch.halted
  tags: [always]
