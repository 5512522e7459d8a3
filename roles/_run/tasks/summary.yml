---
- name: Hand the summary on to later jobs # noqa: jinja[invalid] (the lookup answers only in a run)
  ansible.builtin.set_stats:
    data:
      upstep_summary: "{{ __upstep_summary }}"
    aggregate: false
  tags: [always]

- name: Fail unless every host got as far as was asked # noqa: jinja[invalid]
  ansible.builtin.fail:
    msg: "{{ __upstep_summary.message or 'Some hosts failed.' }} The summary above says how to resume."
  when: __upstep_summary.outcome not in ['done', 'paused', 'prefetched']
  tags: [always]
