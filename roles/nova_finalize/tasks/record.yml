---
- name: Record the units that are still to restart
  ansible.builtin.copy:
    dest: "{{ __nova_finalize_record }}"
    content: "{{ __nova_finalize_host.record | combine({'pending': __nova_finalize_pending}) | to_json }}"
    mode: "0600"
