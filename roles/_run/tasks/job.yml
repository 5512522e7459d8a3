---
- name: Wait for the job
  ansible.builtin.async_status:
    jid: "{{ __upstep_job.id }}"
  vars:
    ansible_async_dir: "{{ __upstep_job.folder }}"
  delegate_to: "{{ __upstep_job.host }}"
  become: "{{ __upstep_job.become }}" # noqa: partial-become[task]
  become_user: "{{ __upstep_job.become_user }}"
  no_log: "{{ __upstep_job.hidden }}"
  register: __upstep_job_status
  until: __upstep_job_status.finished | default(true) | bool
  # Ansible ends the job when its time is up.
  retries: "{{ __upstep_job.seconds // 2 + 15 }}"
  delay: 2
  failed_when: __upstep_job_status is failed and not __upstep_job.may_fail
  tags: [always]
