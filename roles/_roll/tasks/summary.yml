---
- name: Sum up
  upstep.openstack.run_control:
    operation: finish
  register: __upstep_finish
  tags: [always]

- name: Hand the summary on to later jobs
  ansible.builtin.set_stats:
    data:
      upstep_summary: "{{ __upstep_finish.summary }}"
    aggregate: false
  tags: [always]

- name: Fail unless every host got as far as was asked
  ansible.builtin.fail:
    msg: "{{ __upstep_finish.summary.message or 'Some hosts failed.' }} The summary above says how to resume."
  when: __upstep_finish.summary.outcome not in ['done', 'paused', 'prefetched']
  tags: [always]
