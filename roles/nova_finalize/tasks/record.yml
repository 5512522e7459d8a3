---
- name: Create the state folder
  ansible.builtin.file:
    path: "{{ __nova_finalize_record | dirname }}"
    state: directory
    mode: "0700"
  when: upstep_journal.state == 'untouched'

- name: Record the units that are still to restart
  ansible.builtin.copy:
    dest: "{{ __nova_finalize_record }}"
    content: "{{ __nova_finalize_host.record | combine({'pending': __nova_finalize_pending}) | to_json }}"
    mode: "0600"
